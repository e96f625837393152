#pragma once

#include "host/prepare/factorisations.hpp"
#include "host/prepare/hybrid_matrix.hpp"

namespace inandout::prepare {

/// The set normals z <= slacks, with the potential slope . z + |precision_factor z + residual|^2 / 2 on it,
/// in coordinates that change as it is rounded. The first coordinates were origin + axes z.
struct Region {
  HybridMatrix normals;
  Vector slacks;
  std::vector<int> labels;  ///< the number that each row had at first
  HybridMatrix precision_factor;
  Vector residual;
  Matrix precision;  ///< its lower triangle; empty if the potential is linear
  Vector slope;
  HybridMatrix axes;
  Vector origin;
  double log_determinant = 0;  ///< of `axes`

  /// With no potential.
  Region(HybridMatrix rows, Vector row_slacks);

  Index dimension() const { return normals.cols(); }
  Index rows() const { return normals.rows(); }
  /// Of the potential, at the origin.
  Vector gradient() const { return slope + precision_factor.transposed_times(residual); }

  /// How fast each slack falls along a step, and the transpose of that map.
  Vector rates(const Vector& step) const { return normals * step; }
  Vector force(const Vector& weights) const { return normals.transposed_times(weights); }
  Vector normal_lengths() const { return normals.row_norms(); }

  void set_quadratic(HybridMatrix factor, Vector new_residual);
  void move(const Vector& step);
  /// Takes rising indices.
  void keep_rows(std::span<const int> kept);
  /// The Cholesky factor of normals' diag(weights) normals + precision_weight precision; nothing if that
  /// matrix is singular. Changes coordinates first if they are too skewed to find it in.
  std::optional<Matrix> factor(const Vector& weights, double precision_weight);
  /// Changes to the `whitening_axes` of such a factor. They are triangular, so a box stays aligned with the
  /// axes; other sparse rows fill in.
  void whiten(const Matrix& upper);
};

}  // namespace inandout::prepare
