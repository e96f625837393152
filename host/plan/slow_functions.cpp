// On a Gaussian, the mean of a sweep of Gibbs steps is a sweep of Gauss-Seidel (Goodman and Sokal 1989). So
// such sweeps, from arbitrary starts, leave the slow modes.
#include "host/plan/slow_functions.hpp"

#include <Eigen/SparseCore>
#include <algorithm>
#include <random>

#include "host/prepare/sparse_region.hpp"

namespace inandout {
namespace {

using namespace prepare;

constexpr int modes = 8;
constexpr int watched_axes = 256;
constexpr int first_sweeps = 4;
constexpr int most_sweeps = 1024;
/// The faster modes have died away after this many times that the slowest takes to fall.
constexpr double settling_times = 3;

using Modes = Eigen::Matrix<float, Eigen::Dynamic, modes, Eigen::RowMajor>;
using Columns = Eigen::SparseMatrix<float>;

/// Under the product that has these weights.
void orthonormalise(Modes& found, const Eigen::VectorXf& weights) {
  for (int k = 0; k < modes; ++k) {
    for (int earlier = 0; earlier < k; ++earlier)
      found.col(k) -= found.col(k).dot(found.col(earlier).cwiseProduct(weights)) * found.col(earlier);
    if (const float square = found.col(k).cwiseAbs2().dot(weights); square > 0)
      found.col(k) /= std::sqrt(square);
  }
}

}  // namespace

double list_slow_functions(const Rows& speeds, SparseRows& functions) {
  const Columns axes = sparse_matrix_of(speeds).cast<float>();
  const Eigen::VectorXf stiffness = axes.cwiseAbs2().transpose() * Eigen::VectorXf::Ones(axes.rows());
  std::mt19937_64 random;
  Modes found = Modes::NullaryExpr(axes.cols(), modes,
                                   [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); });
  std::vector<int> order = indices(axes.cols());

  double time = infinity;
  for (int done = 0; done < std::min<double>(settling_times * time, most_sweeps);) {
    orthonormalise(found, stiffness);
    Modes heights = axes * found;
    const int sweeps = first_sweeps + done / 2;
    for (int sweep = 0; sweep < sweeps; ++sweep, ++done) {
      ProgressScope::poll();
      std::ranges::shuffle(order, random);
      for (const int axis : order) {
        Eigen::Matrix<float, 1, modes> step = Eigen::Matrix<float, 1, modes>::Zero();
        for (Columns::InnerIterator facet(axes, axis); facet; ++facet)
          step += facet.value() * heights.row(facet.row());
        step /= stiffness[axis];
        found.row(axis) -= step;
        for (Columns::InnerIterator facet(axes, axis); facet; ++facet)
          heights.row(facet.row()) -= facet.value() * step;
      }
    }
    const double left = (stiffness.transpose() * found.cwiseAbs2()).maxCoeff();
    time = left < 1 ? -2 * sweeps / std::log(left) : most_sweeps;
  }

  orthonormalise(found, stiffness);
  for (int k = 0; k < modes; ++k) {
    for (int axis = 0; axis < axes.cols(); ++axis) functions.add(axis, stiffness[axis] * found(axis, k));
    functions.end_row();
  }
  std::ranges::stable_sort(order, std::greater(), [&](int axis) { return stiffness[axis]; });
  for (const int axis : std::span(order).first(std::min<std::size_t>(order.size(), watched_axes))) {
    functions.add(axis, 1);
    functions.end_row();
  }
  return std::max(time, 1.0);
}

}  // namespace inandout
