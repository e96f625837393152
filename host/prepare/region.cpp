#include "host/prepare/region.hpp"

#include "host/prepare/double_double.hpp"

namespace inandout::prepare {
namespace {

/// Each pass undoes about six orders of magnitude of skew.
constexpr int most_passes = 8;
/// Of one term of a Gram matrix, with a margin.
constexpr double rounding_error = 1e-15;
/// A ridge whose trace, once whitened, is under this share hardly changes the length of any axis.
constexpr double harmless_ridge = 1e-3;

/// The trace of a diagonal matrix in the coordinates that a factor whitens, by Hutchinson's estimator on a
/// few fixed directions. The exact value would take the factor's inverse, which costs as much as the factor.
double whitened_trace(const Matrix& factor, const Vector& diagonal) {
  constexpr int probes = 12;
  Matrix directions(factor.rows(), probes);
  std::uint64_t key = 0;
  for (Index j = 0; j < factor.rows(); ++j)
    for (double& value : directions.row(j)) value = std::sqrt(3 * diagonal[j]) * (2 * scatter(key++) - 1);
  return solve_triangle(factor, std::move(directions)).squaredNorm() / probes;
}

}  // namespace

Region::Region(HybridMatrix rows, Vector row_slacks)
    : normals(std::move(rows)),
      slacks(std::move(row_slacks)),
      labels(indices(slacks.size())),
      precision_factor(Matrix(0, dimension())),
      slope(Vector::Zero(dimension())),
      axes(HybridMatrix::diagonal(Vector::Ones(dimension()))),
      origin(Vector::Zero(dimension())) {
  assert(slacks.size() == normals.rows());
}

void Region::set_quadratic(HybridMatrix factor, Vector new_residual) {
  assert(factor.cols() == dimension() && factor.rows() == new_residual.size());
  precision_factor = std::move(factor);
  residual = std::move(new_residual);
  precision = precision_factor.gram(Vector::Ones(residual.size()));
}

void Region::move(const Vector& step) {
  slacks -= normals * step;
  residual += precision_factor * step;
  origin += axes * step;
}

void Region::keep_rows(std::span<const int> kept) {
  if (std::ssize(kept) == rows()) return;
  normals.keep_rows(kept);
  slacks = slacks(kept).eval();
  labels = select(labels, kept);
}

// The Gram matrix squares the condition number. A ridge the size of its rounding errors keeps the factor from
// failing, and passes are repeated until the ridge no longer matters (shifted CholeskyQR, Fukaya et al.
// 2020).
std::optional<Matrix> Region::factor(const Vector& weights, double precision_weight) {
  const double relative_ridge = rounding_error * (dimension() + std::sqrt(rows() + residual.size()));
  for (int pass = 0; pass < most_passes; ++pass) {
    Matrix hessian = normals.gram(weights);
    if (precision.size() > 0) hessian += precision_weight * precision;
    const Vector ridge = relative_ridge * hessian.diagonal();
    hessian.diagonal() += ridge;
    std::optional<Matrix> lower = cholesky(std::move(hessian));
    if (!lower || whitened_trace(*lower, ridge) < harmless_ridge) return lower;
    whiten(whitening_axes(*lower));
  }
  return std::nullopt;
}

void Region::whiten(const Matrix& upper) {
  for (HybridMatrix* part : {&normals, &axes}) *part = HybridMatrix(part->times_triangle(upper));
  if (precision.size() > 0) set_quadratic(HybridMatrix(precision_factor.times_triangle(upper)), residual);
  slope = upper.transpose() * slope;
  log_determinant += upper.diagonal().array().log().sum();
}

}  // namespace inandout::prepare
