// How often a sweep takes each axis.
#pragma once

#include <vector>

#include "kernels/bodies/body.hpp"

namespace inandout {

/// Slacks are spread about exponentially, so a chord is about as long as the inverse of the sum of its
/// facets' speeds, and an axis needs the square of that sum in steps. Often a few axes are far slower than
/// the rest. They get more turns, which keeps the law (Levine and Casella 2006).
struct Sweep {
  explicit Sweep(const Problem& problem);

  std::vector<int> turns;  ///< of each axis, at least 1
  double crossings = 0;    ///< the facets and rows of the coupling that a step meets, on average
};

}  // namespace inandout
