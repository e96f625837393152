#include "host/prepare/nearest_point.hpp"

#include <cmath>

#include "inandout/polytope.hpp"

namespace inandout::prepare {
namespace {

/// A unit normal this close to the span of others lies in it.
constexpr double dependent = 1e-12;

void rotate(double& a, double& b, double cosine, double sine) {
  const double first = cosine * a + sine * b;
  b = cosine * b - sine * a;
  a = first;
}

}  // namespace

bool NearestPoint::add(std::span<const double> normal, double offset, int label) {
  double multiplier = 0;
  // Each round but the last releases a half-space.
  while (true) {
    Vector across(normal.begin(), normal.end());
    Vector components = remove_span(across);
    const Vector rates = solve(components);
    const double length = norm(across);
    double step = length > dependent ? (dot(normal, point_) - offset) / (length * length) : infinity;
    int blocking = -1;
    for (int k = 0; k < std::ssize(rates); ++k) {
      if (rates[k] <= dependent || multipliers_[k] >= step * rates[k]) continue;
      step = multipliers_[k] / rates[k];
      blocking = k;
    }
    if (step == infinity) return false;
    if (length > dependent) add_scaled(point_, -step, across);
    add_scaled(multipliers_, -step, rates);
    multiplier += step;
    if (blocking >= 0) {
      release(blocking);
      continue;
    }
    scale(across, 1 / length);
    basis_.values.insert(basis_.values.end(), across.begin(), across.end());
    ++basis_.rows;
    components.push_back(length);
    columns_.push_back(std::move(components));
    multipliers_.push_back(multiplier);
    labels_.push_back(label);
    return true;
  }
}

/// Leaves the part of a unit normal that is orthogonal to the basis, and returns the components removed.
Vector NearestPoint::remove_span(Vector& normal) {
  Vector components(basis_.rows);
  // A second pass is needed only where the first cancelled most of the normal.
  for (int pass = 0; pass < 2 && (pass == 0 || norm(normal) < 0.5); ++pass) {
    const Vector part = times(basis_, normal);
    add_scaled(normal, -1, transposed_times(basis_, part));
    add_scaled(components, 1, part);
    work_ += 2.0 * (basis_.rows + 4) * (basis_.columns + 32);
  }
  return components;
}

/// The combination of active normals that has these components.
Vector NearestPoint::solve(Vector components) const {
  for (std::size_t k = components.size(); k-- > 0;) {
    components[k] /= columns_[k][k];
    add_scaled(components, -components[k], std::span(columns_[k]).first(k));
  }
  return components;
}

void NearestPoint::release(int index) {
  columns_.erase(columns_.begin() + index);
  multipliers_.erase(multipliers_.begin() + index);
  labels_.erase(labels_.begin() + index);
  const int count = --basis_.rows;
  for (int k = index; k < count; ++k) {
    const double length = std::hypot(columns_[k][k], columns_[k][k + 1]);
    const double cosine = columns_[k][k] / length;
    const double sine = columns_[k][k + 1] / length;
    for (int later = k; later < count; ++later)
      rotate(columns_[later][k], columns_[later][k + 1], cosine, sine);
    columns_[k].pop_back();
    const std::span<double> first = basis_[k];
    const std::span<double> second = basis_[k + 1];
    for (std::size_t j = 0; j < first.size(); ++j) rotate(first[j], second[j], cosine, sine);
  }
  basis_.values.resize(static_cast<std::size_t>(count) * basis_.columns);
  work_ += 2.0 * (count - index) * basis_.columns;
}

}  // namespace inandout::prepare
