#pragma once

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// Some of a body's rows p . z <= 1, nearest first.
struct WorkingSet {
  /// The radius is that of a ball that holds the body, and may be infinite.
  WorkingSet(const Matrix& all_rows, const std::vector<int>& chosen, double outer_radius);

  Eigen::MatrixXd rows;  ///< stored by columns, as they are many and short
  Vector offsets;        ///< their distances from the origin
  double radius;
};

/// Bounds the heights of other rows over a working set, by the dual simplex method (Lemke 1954). The ball
/// bounds each row from below too, so any basis is dual feasible, and each call starts where the last ended.
/// Rows of like direction then share a proof, or need only a few pivots.
class DualSimplex {
 public:
  explicit DualSimplex(const WorkingSet& set);

  /// Whether the set implies row . z <= 1. Gives up once it has spent the `allowance`.
  bool implies(const VectorView& row, double allowance);
  /// About the greatest height of the last row, if that was not implied.
  double height() const { return multipliers_.dot(sides_); }
  /// About the number of multiplications so far.
  double work() const { return work_; }

 private:
  void restart();
  bool is_proof(const VectorView& row);
  Index find_broken_row();
  bool pivot(Index entering);

  const WorkingSet& set_;
  double reach_;  ///< a finite stand-in for the radius
  Matrix basis_;
  Matrix edges_;                  ///< the transpose of its inverse
  Vector floors_;                 ///< the least height of each row of the basis
  Vector sides_;                  ///< its height at the vertex: 1 or its floor
  std::vector<bool> artificial_;  ///< whether it is still a side of the first box
  Vector multipliers_;
  Vector vertex_, entering_, rates_, residual_, heights_;  ///< scratch
  int pivots_ = 0;
  double work_ = 0;
};

}  // namespace inandout::prepare
