#pragma once

#include <random>

#include "tests/support/laws.hpp"

namespace inandout::testing {

inline Polytope random_facets(int d, int m, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  Polytope polytope = box(d, -50, 50);
  for (int i = 0; i < m; ++i) {
    std::vector<double> row(d);
    for (double& entry : row) entry = normal(random);
    polytope.add_inequality(row, 1);
  }
  return polytope;
}

}  // namespace inandout::testing
