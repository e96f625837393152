#include "host/targets/gaussian/gaussian.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "host/prepare/span.hpp"
#include "host/targets/rounding.hpp"

namespace inandout::targets {
namespace {

using namespace prepare;

/// Measures distances from a Gaussian's mean in its standard deviations.
class Standardiser {
 public:
  Standardiser(const Gaussian& gaussian, int n) : mean_(gaussian.mean), sigma_(gaussian.sigma) {
    if (mean_.empty()) mean_.resize(n);
    require_numbers(mean_, n, "mean");
    if (gaussian.covariance.empty()) {
      if (!(sigma_ > 0 && std::isfinite(sigma_)))
        throw InputError(fmt::format("sigma is {}, but must be positive and finite", sigma_));
      return;
    }
    require_numbers(gaussian.covariance, static_cast<std::size_t>(n) * n, "covariance");
    root_ = Matrix(n, n, gaussian.covariance);
    for (int i = 0; i < n; ++i) {
      ProgressScope::poll_at(i);
      for (int j = 0; j < i; ++j) {
        if (std::abs(root_[i][j] - root_[j][i]) > 1e-6 * std::sqrt(std::abs(root_[i][i] * root_[j][j])))
          throw InputError(fmt::format("the covariance is not symmetric: row {}, column {} is {}, against {}",
                                       i + 1, j + 1, root_[i][j], root_[j][i]));
        root_[i][j] = (root_[i][j] + root_[j][i]) / 2;
      }
    }
    if (!factor_cholesky(root_))
      throw InputError(
          "the covariance is not positive definite in double precision; state a direction without variance "
          "as an equality of the body");
  }

  Matrix directions(Matrix columns) const {
    if (root_.rows == 0) {
      scale(columns.values, 1 / sigma_);
    } else {
      solve_triangle(root_, columns);
    }
    return columns;
  }

  Vector point(Vector x) const {
    add_scaled(x, -1, mean_);
    return directions(Matrix(static_cast<int>(mean_.size()), 1, std::move(x))).values;
  }

 private:
  Vector mean_;
  double sigma_;
  Matrix root_;
};

}  // namespace

ShapedTarget Descriptor<Gaussian>::shape(const Prepared& body, const Gaussian& target,
                                         const Progress& progress) {
  const Standardiser standardiser(target, body.frame.variables());
  if (body.status == Status::point) return flat_target(body.frame);
  const auto put_springs = [&](Region& region, const Frame& frame) {
    region.set_springs(Rows(standardiser.directions(basis_of(frame))), standardiser.point(frame.shift));
  };
  ShapedTarget shaped = flat_target(frame_for(body, put_springs, progress));
  Matrix springs = standardiser.directions(basis_of(shaped.frame));
  const Vector stretches = standardiser.point(shaped.frame.shift);
  shaped.slope = transposed_times(springs, stretches);
  for (int i = 0; i < springs.rows; ++i)
    for (int k = 0; k < springs.columns; ++k) shaped.precision[k] += springs[i][k] * springs[i][k];
  // Only the part of the distance from the mean that lies along the hull counts.
  const Span hull(std::move(springs));
  shaped.log_density = hull.log_volume() - shaped.frame.log_jacobian -
                       hull.squared_projection(stretches) / 2 -
                       shaped.frame.dimension * std::log(2 * std::numbers::pi) / 2;
  return shaped;
}

}  // namespace inandout::targets
