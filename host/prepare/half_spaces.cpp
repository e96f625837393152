#include "host/prepare/half_spaces.hpp"

#include <algorithm>
#include <utility>

#include "host/common/progress.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout::prepare {
namespace {

/// What a multiplication costs, against one in a product of a matrix and a vector.
constexpr double cost_in_product = 0.2;
constexpr double cost_in_list = 4;

}  // namespace

HalfSpaces::HalfSpaces(Region region, Rows first_normals)
    : normals_(std::exchange(region.normals, Rows()).dense()),
      offsets_(std::move(region.slacks)),
      labels_(std::move(region.labels)),
      lengths_(offsets_.size()),
      first_normals_(std::move(first_normals)),
      axes_(first_normals_.count() > 0 ? region.axes.dense() : Matrix()) {
  for (int row = 0; row < count(); ++row) {
    ProgressScope::poll_at(row);
    lengths_[row] = norm(normals_[row]);
    scale(normals_[row], 1 / lengths_[row]);
    offsets_[row] /= lengths_[row];
  }
  std::vector<int> order = indices(offsets_.size());
  std::ranges::stable_sort(order, {}, [&](int row) { return offsets_[row]; });
  keep(order);
}

int HalfSpaces::count_within(double distance) const {
  return static_cast<int>(std::ranges::upper_bound(offsets_, distance) - offsets_.begin());
}

void HalfSpaces::keep(const std::vector<int>& rows) {
  normals_ = select(normals_, rows);
  offsets_ = select(offsets_, rows);
  labels_ = select(labels_, rows);
  lengths_ = select(lengths_, rows);
}

double HalfSpaces::measure(const Matrix& points, int rows, const Visit& visit) const {
  const double work_for_row = (cost_in_product + 1.0 / points.rows) * (dimension() + 32);
  const double work_in_first = work_for_row * dimension() + cost_in_list * first_normals_.entries();
  if (first_normals_.count() == 0 || work_for_row * rows <= work_in_first) {
    const Matrix heights = times_transposed(points, normals_, rows);
    parallel_for(points.rows, [&](std::size_t point) { visit(point, heights[point]); });
    return work_for_row * rows;
  }
  const Matrix first_points = times_transposed(points, axes_, dimension());
  parallel_for(points.rows, [&](std::size_t point) {
    Vector heights = select(first_normals_.times(first_points[point]), std::span(labels_).first(rows));
    for (int row = 0; row < rows; ++row) heights[row] /= lengths_[row];
    visit(point, heights);
  });
  return work_in_first;
}

}  // namespace inandout::prepare
