#include "host/prepare/region.hpp"

#include <algorithm>
#include <cmath>

#include "host/common/progress.hpp"
#include "host/prepare/tracked.hpp"

namespace inandout::prepare {
namespace {

/// The trace of a diagonal matrix in the coordinates that a factor whitens, estimated along a few fixed
/// directions. The exact value would take the factor's inverse, which costs as much as the factor.
double whitened_trace(const Matrix& factor, const Vector& diagonal) {
  constexpr int probes = 12;
  Matrix directions(factor.rows, probes);
  std::uint64_t key = 0;
  for (int j = 0; j < factor.rows; ++j)
    for (double& value : directions[j]) value = std::sqrt(3 * diagonal[j]) * (2 * scatter(key++) - 1);
  solve_triangle(factor, directions);
  return dot(directions.values, directions.values) / probes;
}

}  // namespace

Region::Region(Rows rows, Vector row_slacks)
    : normals(std::move(rows)),
      slacks(std::move(row_slacks)),
      labels(indices(slacks.size())),
      springs(dimension()),
      slope(dimension()),
      axes(Rows::identity(dimension())),
      origin(dimension()) {}

Vector Region::gradient() const {
  Vector result = springs.transposed_times(stretches);
  add_scaled(result, 1, slope);
  return result;
}

void Region::set_springs(Rows new_springs, Vector new_stretches) {
  springs = std::move(new_springs);
  stretches = std::move(new_stretches);
  precision = Matrix(dimension(), dimension());
  springs.add_gram(precision, Vector(springs.count(), 1));
}

void Region::move(const Vector& step) {
  add_scaled(slacks, -1, normals.times(step));
  add_scaled(stretches, 1, springs.times(step));
  add_scaled(origin, 1, axes.times(step));
}

void Region::keep_rows(std::span<const int> kept) {
  if (std::ssize(kept) == rows()) return;
  normals = normals.select(kept);
  slacks = select(slacks, kept);
  labels = select(labels, kept);
}

// The Gram matrix squares the condition number, so one factorisation can undo only about six orders of
// magnitude. A ridge keeps it from failing, and it is repeated until the ridge no longer matters.
std::optional<Matrix> Region::factor(const Vector& weights, double stiffness) {
  const int d = dimension();
  const double ridge = 1e-15 * (d + std::sqrt(rows() + springs.count()));
  for (int pass = 0; pass < 8; ++pass) {
    ProgressScope::poll();
    Matrix lower(d, d);
    add_scaled(lower.values, stiffness, precision.values);
    normals.add_gram(lower, weights);
    Vector ridges(d);
    for (int j = 0; j < d; ++j) {
      ridges[j] = ridge * lower[j][j];
      lower[j][j] += ridges[j];
    }
    if (!factor_cholesky(lower)) break;
    if (whitened_trace(lower, ridges) < 1e-3) return lower;
    invert_triangle(lower);
    whiten(lower);
  }
  return std::nullopt;
}

void Region::whiten(const Matrix& triangle) {
  for (Rows* part : {&normals, &axes}) *part = Rows(part->after(triangle));
  if (springs.count() > 0) set_springs(Rows(springs.after(triangle)), stretches);
  slope = times(triangle, slope);
  for (int j = 0; j < dimension(); ++j) log_determinant += std::log(triangle[j][j]);
}

}  // namespace inandout::prepare
