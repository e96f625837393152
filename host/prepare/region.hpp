#pragma once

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
  /// Changes coordinates so that normals' diag(weights) normals + stiffness springs' springs is the identity.
  /// The change is triangular, so a box stays aligned with the axes. False if that matrix is singular.
  bool whiten(const Vector& weights, double stiffness);
};

}  // namespace inandout::prepare
