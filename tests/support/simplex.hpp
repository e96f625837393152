// The simplex, on which sums of many variables show what no single one does.
#pragma once

#include <numeric>
#include <random>

#include "host/diagnostics/trace.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {

/// x >= 0, with a sum of at most 1.
inline Polytope simplex(int dimension) {
  Polytope polytope = box(dimension, 0, infinity);
  polytope.add_inequality(std::vector<double>(dimension, 1), 1);
  return polytope;
}

inline std::vector<float> simplex_points(int dimension, int count) {
  std::mt19937_64 random(1);
  std::vector<double> weights(dimension + 1);
  std::vector<float> points;
  for (int i = 0; i < count; ++i) {
    for (double& weight : weights) weight = std::exponential_distribution<double>()(random);
    const double total = std::reduce(weights.begin(), weights.end());
    for (int j = 0; j < dimension; ++j) points.push_back(static_cast<float>(weights[j] / total));
  }
  return points;
}

/// The longest waves over the variables, and their squares. A fixed order of sweeps leaves them slowest.
inline Trace long_waves(const Trace& points) {
  const int d = points.features;
  Trace waves{points.chains, 4, {}};
  for (std::size_t first = 0; first < points.values.size(); first += d) {
    float sums[2] = {};
    for (int j = 0; j < d; ++j)
      for (int phase = 0; phase < 2; ++phase)
        sums[phase] +=
            points.values[first + j] * std::cos(std::numbers::pi_v<float> * (2.0F * j / d + phase / 2.0F));
    waves.values.insert(waves.values.end(), {sums[0], sums[1], sums[0] * sums[0], sums[1] * sums[1]});
  }
  return waves;
}

}  // namespace inandout::testing
