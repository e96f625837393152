// Lines in the user's coordinates, along which the probes ask.
#pragma once

#include <random>
#include <span>
#include <string>

#include "host/prepare/matrix.hpp"

namespace inandout::oracle {

/// Line i is starts[i] + t directions[i].
struct Lines {
  prepare::Matrix starts, directions;

  static Lines through(std::span<const double> point, prepare::Matrix directions);

  int count() const { return starts.rows; }
  prepare::Vector at(int line, double t) const;
  /// One point on each line.
  prepare::Matrix at(std::span<const double> t) const;
};

/// Combinations of the rows of `axes`, with weights that are uniform on a sphere.
prepare::Matrix random_directions(const prepare::Matrix& axes, int count, std::mt19937_64& random);

std::string describe_point(std::span<const double> point);

}  // namespace inandout::oracle
