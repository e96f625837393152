// Lines in the user's coordinates, along which the probes ask.
#pragma once

#include <fmt/ranges.h>

#include <random>

#include "host/oracle/mapped_oracle.hpp"

namespace inandout::oracle {

/// Line i is starts[i] + t directions[i].
struct Lines {
  Matrix starts, directions;

  static Lines through(const VectorView& point, const Matrix& directions) {
    return {point.transpose().replicate(directions.rows(), 1), directions};
  }

  int count() const { return static_cast<int>(starts.rows()); }
  Vector at(int line, double t) const { return starts.row(line) + t * directions.row(line); }
  /// One point on each line.
  Matrix at(const Vector& t) const { return starts + t.asDiagonal() * directions; }
  Matrix at(double t) const { return starts + t * directions; }
};

/// Combinations of the rows of `axes`, with weights that are uniform on a sphere.
inline Matrix random_directions(const Matrix& axes, int count, std::mt19937_64& random) {
  Matrix weights(count, axes.rows());
  std::normal_distribution<double> normal;
  for (double& weight : span_of(weights)) weight = normal(random);
  return product(weights.rowwise().normalized(), axes);
}

inline std::string describe_point(const VectorView& point) {
  return fmt::format("[{:.10g}]", fmt::join(span_of(point), ", "));
}

}  // namespace inandout::oracle
