#pragma once

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// The point nearest to the origin in an intersection of half-spaces that are given one at a time, by the
/// dual active-set method of Goldfarb and Idnani. Its distance from the origin only grows.
class NearestPoint {
 public:
  explicit NearestPoint(int dimension) : point_(dimension), basis_(0, dimension) {}

  /// Moves into normal . z <= offset, for a unit normal. The point may leave half-spaces that it no longer
  /// touches, which must then be given again. False if the half-spaces have no point in common.
  bool add(std::span<const double> normal, double offset, int label);

  const Vector& point() const { return point_; }
  /// The half-spaces that hold the point where it is.
  const std::vector<int>& labels() const { return labels_; }
  /// About the number of multiplications so far.
  double work() const { return work_; }

 private:
  Vector remove_span(Vector& normal);
  Vector solve(Vector components) const;
  void release(int index);

  Vector point_;
  Matrix basis_;                 ///< orthonormal rows that span the active normals
  std::vector<Vector> columns_;  ///< each active normal in that basis: an upper triangle
  Vector multipliers_;
  std::vector<int> labels_;
  double work_ = 0;
};

}  // namespace inandout::prepare
