#pragma once

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// The point nearest to the origin in an intersection of half-spaces that are given one at a time, by the
/// dual active-set method of Goldfarb and Idnani (1983). Its distance from the origin only grows.
class NearestPoint {
 public:
  explicit NearestPoint(Index dimension) : point_(Vector::Zero(dimension)), basis_(0, dimension) {}

  /// Moves into normal . z <= offset, for a unit normal. The point may leave half-spaces that it no longer
  /// touches, which must then be given again. False if the half-spaces have no point in common.
  bool add(const VectorView& normal, double offset, int label);

  const Vector& point() const { return point_; }
  /// The half-spaces that hold the point where it is.
  const std::vector<int>& labels() const { return labels_; }
  /// About the number of multiplications so far.
  double work() const { return work_; }

 private:
  Vector remove_span(Vector& normal);
  void release(int index);

  Vector point_;
  // The QR factors of the active normals, each with room to grow.
  Matrix basis_;  ///< orthonormal rows
  Eigen::MatrixXd triangle_;
  std::vector<double> multipliers_;
  std::vector<int> labels_;
  double work_ = 0;
};

}  // namespace inandout::prepare
