#include "host/prepare/half_spaces.hpp"

#include <algorithm>
#include <utility>

#include "kernels/parallel.hpp"

namespace inandout::prepare {
namespace {

/// What a multiplication costs, against one in a product of a matrix and a vector.
constexpr double cost_in_product = 0.2;
constexpr double cost_in_list = 4;

/// points normals', shared out by normals, since the points are few.
Matrix heights_of(const Matrix& points, const MatrixView& normals) {
  Matrix heights(points.rows(), normals.rows());
  for_row_blocks(normals.rows(), normals.cols(), [&](Index first, Index count) {
    heights.middleCols(first, count).noalias() = points * normals.middleRows(first, count).transpose();
  });
  return heights;
}

}  // namespace

HalfSpaces::HalfSpaces(Region region, HybridMatrix first_normals)
    : normals_(std::exchange(region.normals, HybridMatrix()).to_dense()),
      offsets_(std::move(region.slacks)),
      labels_(std::move(region.labels)),
      lengths_(normals_.rowwise().norm()),
      first_normals_(std::move(first_normals)),
      axes_(first_normals_.rows() > 0 ? region.axes.to_dense() : Matrix()) {
  normals_.array().colwise() *= Vector(lengths_.cwiseInverse()).array();
  offsets_.array() /= lengths_.array();
  std::vector<int> order = indices(offsets_.size());
  std::ranges::stable_sort(order, {}, [&](int row) { return offsets_[row]; });
  keep(order);
}

int HalfSpaces::count_within(double distance) const {
  return static_cast<int>(std::upper_bound(offsets_.begin(), offsets_.end(), distance) - offsets_.begin());
}

void HalfSpaces::keep(const std::vector<int>& rows) {
  normals_ = normals_(rows, all).eval();
  offsets_ = offsets_(rows).eval();
  labels_ = select(labels_, rows);
  lengths_ = lengths_(rows).eval();
}

double HalfSpaces::measure(const Matrix& points, int rows, const Visit& visit) const {
  const double work_for_row = (cost_in_product + 1.0 / points.rows()) * (dimension() + 32);
  const double work_in_first = work_for_row * dimension() + cost_in_list * first_normals_.entries();
  if (first_normals_.rows() == 0 || work_for_row * rows <= work_in_first) {
    const Matrix heights = heights_of(points, normals_.topRows(rows));
    parallel_for(points.rows(), [&](Index point) { visit(point, heights.row(point)); });
    return work_for_row * rows;
  }
  const Matrix first_points = heights_of(points, axes_);
  parallel_for(points.rows(), [&](Index point) {
    const Vector heights = first_normals_ * first_points.row(point);
    visit(point, heights(std::span(labels_).first(rows)).cwiseQuotient(lengths_.head(rows)));
  });
  return work_in_first;
}

}  // namespace inandout::prepare
