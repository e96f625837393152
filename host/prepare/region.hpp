#pragma once

#include <optional>

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// The set normals z <= slacks, with the potential slope . z + |springs z + stretches|^2 / 2 on it, in
/// coordinates that change as it is rounded. The first coordinates were origin + axes z.
struct Region {
  Matrix normals;
  Vector slacks;
  std::vector<int> labels;  ///< the number that each row had at first
  Matrix springs;
  Vector stretches;
  Vector slope;
  Matrix axes;
  Vector origin;
  double log_determinant = 0;  ///< of `axes`

  /// With no potential.
  Region(Matrix rows, Vector row_slacks);

  int dimension() const { return normals.columns; }
  int rows() const { return normals.rows; }
  /// Of the potential, at the origin.
  Vector gradient() const;

  void move(const Vector& step);
  void keep_rows(std::span<const int> kept);
  /// For the matrix normals' diag(weights) normals + stiffness springs' springs = L L', the triangle L^-1;
  /// nothing if the matrix is singular. Changes coordinates first if they are too skewed to find it in.
  std::optional<Matrix> whitener(const Vector& weights, double stiffness, const Poll& poll);
  /// Makes that matrix the identity. The change is triangular, so a box stays aligned with the axes.
  void whiten(const Matrix& triangle, const Poll& poll);
};

}  // namespace inandout::prepare
