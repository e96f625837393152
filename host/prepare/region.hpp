#pragma once

#include <optional>

#include "host/prepare/rows.hpp"

namespace inandout::prepare {

/// The set normals z <= slacks, with the potential slope . z + |springs z + stretches|^2 / 2 on it, in
/// coordinates that change as it is rounded. The first coordinates were origin + axes z.
struct Region {
  Rows normals;
  Vector slacks;
  std::vector<int> labels;  ///< the number that each row had at first
  Rows springs;
  Vector stretches;
  Matrix precision;  ///< the lower triangle of springs' springs, if there are any
  Vector slope;
  Rows axes;
  Vector origin;
  double log_determinant = 0;  ///< of `axes`

  /// With no potential.
  Region(Rows rows, Vector row_slacks);

  int dimension() const { return normals.columns(); }
  int rows() const { return normals.count(); }
  /// Of the potential, at the origin.
  Vector gradient() const;

  void set_springs(Rows new_springs, Vector new_stretches);
  void move(const Vector& step);
  /// Takes rising indices.
  void keep_rows(std::span<const int> kept);
  /// The Cholesky factor L of normals' diag(weights) normals + stiffness precision; nothing if that matrix is
  /// singular. Changes coordinates first if they are too skewed to find it in.
  std::optional<Matrix> factor(const Vector& weights, double stiffness);
  /// Takes L^-1, and makes that matrix the identity. The change is triangular, so a box stays aligned with
  /// the axes; other sparse rows fill in.
  void whiten(const Matrix& triangle);
};

}  // namespace inandout::prepare
