#include "host/prepare/nearest_point.hpp"

#include <Eigen/Jacobi>

#include "host/prepare/half_spaces.hpp"

namespace inandout::prepare {

bool NearestPoint::add(const VectorView& normal, double offset, int label) {
  double multiplier = 0;
  // Each round but the last releases a half-space.
  while (true) {
    const Index count = std::ssize(labels_);
    Vector across = normal;
    const Vector components = remove_span(across);
    const Vector rates =
        triangle_.topLeftCorner(count, count).triangularView<Eigen::Upper>().solve(components);
    const double length = across.norm();
    double step = length > dependent_normal ? (normal.dot(point_) - offset) / (length * length) : infinity;
    int blocking = -1;
    for (int k = 0; k < count; ++k) {
      if (rates[k] <= dependent_normal || multipliers_[k] >= step * rates[k]) continue;
      step = multipliers_[k] / rates[k];
      blocking = k;
    }
    if (step == infinity) return false;
    if (length > dependent_normal) point_ -= step * across;
    Vector::Map(multipliers_.data(), count) -= step * rates;
    multiplier += step;
    if (blocking >= 0) {
      release(blocking);
      continue;
    }
    if (count == basis_.rows()) {
      basis_.conservativeResize(2 * count + 1, Eigen::NoChange);
      triangle_.conservativeResize(basis_.rows(), basis_.rows());
    }
    basis_.row(count) = across * (1 / length);
    triangle_.col(count).head(count) = components;
    triangle_(count, count) = length;
    multipliers_.push_back(multiplier);
    labels_.push_back(label);
    return true;
  }
}

/// Leaves the part of a unit normal that is orthogonal to the basis, and returns the components removed.
Vector NearestPoint::remove_span(Vector& normal) {
  const auto basis = basis_.topRows(std::ssize(labels_));
  Vector components = Vector::Zero(basis.rows());
  // A second pass is needed only where the first cancelled most of the normal (Daniel et al. 1976).
  for (int pass = 0; pass < 2 && (pass == 0 || normal.norm() < 0.5); ++pass) {
    const Vector part = basis * normal;
    normal.noalias() -= basis.transpose() * part;
    components += part;
    work_ += 2.0 * (basis.rows() + 4) * (basis.cols() + 32);
  }
  return components;
}

/// Drops a column of the triangle, and restores its shape by Givens rotations.
void NearestPoint::release(int index) {
  multipliers_.erase(multipliers_.begin() + index);
  labels_.erase(labels_.begin() + index);
  const Index count = std::ssize(labels_);
  for (Index k = index; k < count; ++k) triangle_.col(k).head(k + 2) = triangle_.col(k + 1).head(k + 2);
  for (Index k = index; k < count; ++k) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(triangle_(k, k), triangle_(k + 1, k));
    triangle_.middleCols(k, count - k).applyOnTheLeft(k, k + 1, rotation.adjoint());
    basis_.applyOnTheLeft(k, k + 1, rotation.adjoint());
  }
  work_ += 2.0 * (count - index) * basis_.cols();
}

}  // namespace inandout::prepare
