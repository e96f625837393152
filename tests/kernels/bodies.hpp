#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "host/bench/known_body.hpp"
#include "host/plan/planner.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {

inline double gauge_of(const Frame& frame, std::span<const double> point) {
  double gauge = 0;
  for (auto normal = frame.normals.begin(); normal != frame.normals.end(); normal += frame.dimension)
    gauge = std::max(gauge, std::inner_product(point.begin(), point.end(), normal, 0.0));
  return gauge;
}

/// An axis-aligned cube with a different tilt on each coordinate.
struct TiltedCube {
  Frame frame;
  std::vector<double> precision, slope;
  std::vector<Tilted> laws;

  TiltedCube(int d, bool shaped, const Stage& stage) {
    frame.dimension = d;
    frame.offsets.assign(2 * d, 1);
    frame.normals.resize(2 * d * d);
    for (int j = 0; j < d; ++j) {
      frame.normals[2 * j * d + j] = 1;
      frame.normals[(2 * j + 1) * d + j] = -1;
      if (shaped) {
        precision.push_back(j % 3);
        slope.push_back(3 - 2 * (j % 4));
      }
      laws.push_back({stage.precision + (shaped ? precision[j] : 0), shaped ? stage.slope * slope[j] : 0});
    }
  }

  Problem problem() const {
    Problem problem = facets_of(frame);
    problem.precision = precision;
    problem.slope = slope;
    return problem;
  }
};

}  // namespace inandout::testing
