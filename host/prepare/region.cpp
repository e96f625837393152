#include "host/prepare/region.hpp"

#include <algorithm>
#include <cmath>

namespace inandout::prepare {

Region::Region(Matrix rows, Vector row_slacks)
    : normals(std::move(rows)),
      slacks(std::move(row_slacks)),
      labels(indices(slacks.size())),
      springs(0, normals.columns),
      slope(normals.columns),
      axes(Matrix::identity(normals.columns)),
      origin(normals.columns) {}

Vector Region::gradient() const {
  Vector result = transposed_times(springs, stretches);
  add_scaled(result, 1, slope);
  return result;
}

void Region::move(const Vector& step) {
  add_scaled(slacks, -1, times(normals, step));
  add_scaled(stretches, 1, times(springs, step));
  add_scaled(origin, 1, times(axes, step));
}

void Region::keep_rows(std::span<const int> kept) {
  if (std::ssize(kept) == rows() && std::ranges::is_sorted(kept)) return;
  normals = select(normals, kept);
  slacks = select(slacks, kept);
  labels = select(labels, kept);
}

// The Gram matrix squares the condition number, so one factorisation can undo only about six orders of
// magnitude. A ridge keeps it from failing, and it is repeated until the ridge no longer matters.
std::optional<Matrix> Region::whitener(const Vector& weights, double stiffness, const Poll& poll) {
  const int d = dimension();
  const double ridge = 1e-15 * (d + std::sqrt(rows() + springs.rows));
  for (int pass = 0; pass < 8; ++pass) {
    poll();
    Matrix factor(d, d);
    add_gram(factor, normals, weights, poll);
    add_gram(factor, springs, Vector(springs.rows, stiffness), poll);
    Vector ridges(d);
    for (int j = 0; j < d; ++j) {
      ridges[j] = ridge * factor[j][j];
      factor[j][j] += ridges[j];
    }
    if (!factor_cholesky(factor)) break;
    invert_triangle(factor);
    // The trace of the ridge in the whitened coordinates.
    double error = 0;
    for (int i = 0; i < d; ++i)
      for (int j = 0; j <= i; ++j) error += factor[i][j] * ridges[j] * factor[i][j];
    if (error < 1e-3) return factor;
    whiten(factor, poll);
  }
  return std::nullopt;
}

void Region::whiten(const Matrix& triangle, const Poll& poll) {
  for (Matrix* part : {&normals, &springs, &axes}) apply_triangle(*part, triangle, poll);
  slope = times(triangle, slope);
  for (int j = 0; j < dimension(); ++j) log_determinant += std::log(triangle[j][j]);
}

}  // namespace inandout::prepare
