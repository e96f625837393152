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

/// At the origin of a frame, given what its axes span in units of the Gaussian's spread. Only the part of the
/// distance from the mean that lies along the hull counts.
double log_density_of(const ColumnSpace& hull, double log_jacobian, int dimension) {
  return hull.log_volume - log_jacobian - hull.squared_projection / 2 -
         dimension * std::log(2 * std::numbers::pi) / 2;
}

ShapedTarget shape_sparse(const Prepared& body, const std::vector<double>& mean, double sigma,
                          const Progress& progress) {
  const auto put_quadratic = [&](SeparablePotential& potential) {
    potential.mean.head(std::ssize(mean)) = view(mean);
    potential.precision.head(std::ssize(mean)).setConstant(1 / (sigma * sigma));
  };
  ShapedTarget shaped = flat_target(frame_for(body, put_quadratic, progress));
  const Frame& frame = shaped.frame;
  const Rows basis = frame.basis_rows();
  const Vector residual = (view(frame.shift) - view(mean)) / sigma;
  shaped.slope = to_vector(sparse_matrix_of(basis).transpose() * (residual / sigma));
  shaped.coupling = SparseRows(frame.dimension);
  for (std::size_t i = 0; i < basis.count(); ++i)
    if (basis.entries(i).size() > 1) {
      shaped.coupling.add_row(basis, i, 1 / sigma);
    } else {
      basis.for_each_entry(
          i, [&](int axis, double entry) { shaped.precision[axis] += std::pow(entry / sigma, 2); });
    }
  const ColumnSpace hull(basis, residual);
  shaped.log_density =
      log_density_of(hull, hull.log_volume + frame.dimension * std::log(sigma), frame.dimension);
  return shaped;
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
  if (body.frame.is_sparse()) return shape_sparse(body, mean, target.sigma, progress);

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
  const double log_density =
      log_density_of(ColumnSpace(precision_factor, residual), frame.log_jacobian, frame.dimension);
  return {std::move(frame), to_vector(precision_factor.colwise().squaredNorm()),
          to_vector(precision_factor.transpose() * residual), log_density};
}

}  // namespace inandout::targets
