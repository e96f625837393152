#include "host/targets/gaussian/gaussian.hpp"

#include <fmt/format.h>

#include <numbers>

#include "host/targets/rounding.hpp"

namespace inandout::targets {
namespace {

using namespace prepare;

/// Against the variances, entries that were written with seven digits still agree to this.
constexpr double most_asymmetry = 1e-6;

/// The Cholesky factor of the covariance.
Matrix root_of(const std::vector<double>& covariance, int n) {
  require_numbers(covariance, static_cast<std::size_t>(n) * n, "covariance");
  Matrix a = view(covariance.data(), n, n);
  for (int i = 0; i < n; ++i) {
    ProgressScope::poll_at(i);
    for (int j = 0; j < i; ++j) {
      if (std::abs(a(i, j) - a(j, i)) > most_asymmetry * std::sqrt(std::abs(a(i, i) * a(j, j))))
        throw InputError(fmt::format("the covariance is not symmetric: row {}, column {} is {}, against {}",
                                     i + 1, j + 1, a(i, j), a(j, i)));
      a(i, j) = (a(i, j) + a(j, i)) / 2;
    }
  }
  if (std::optional<Matrix> root = cholesky(std::move(a))) return std::move(*root);
  throw InputError(
      "the covariance is not positive definite in double precision; state a direction without variance "
      "as an equality of the body");
}

}  // namespace

ShapedTarget Descriptor<Gaussian>::shape(const Prepared& body, const Gaussian& target,
                                         const Progress& progress) {
  const int n = body.frame.variables();
  const std::vector<double> mean = target.mean.empty() ? std::vector<double>(n) : target.mean;
  require_numbers(mean, n, "mean");
  const bool isotropic = target.covariance.empty();
  if (isotropic && !(target.sigma > 0 && std::isfinite(target.sigma)))
    throw InputError(fmt::format("sigma is {}, but must be positive and finite", target.sigma));
  const Matrix root = isotropic ? Matrix() : root_of(target.covariance, n);
  if (body.status == Status::point) return flat_target(body.frame);

  // In a frame, the potential is |precision_factor z + residual|^2 / 2.
  const auto standardised = [&](const MatrixView& columns) {
    return isotropic ? Matrix(columns * (1 / target.sigma)) : solve_triangle(root, columns);
  };
  const auto residual_in = [&](const Frame& frame) -> Vector {
    return standardised(view(frame.shift) - view(mean));
  };
  const auto put_quadratic = [&](Region& region, const Frame& frame) {
    region.set_quadratic(HybridMatrix(standardised(basis_of(frame))), residual_in(frame));
  };
  Frame frame = frame_for(body, put_quadratic, progress);
  const Matrix precision_factor = standardised(basis_of(frame));
  const Vector residual = residual_in(frame);
  // Only the part of the distance from the mean that lies along the hull counts.
  const ColumnSpace hull(precision_factor, residual);
  const double log_density = hull.log_volume - frame.log_jacobian - hull.squared_projection / 2 -
                             frame.dimension * std::log(2 * std::numbers::pi) / 2;
  return {std::move(frame), to_vector(precision_factor.colwise().squaredNorm()),
          to_vector(precision_factor.transpose() * residual), log_density};
}

}  // namespace inandout::targets
