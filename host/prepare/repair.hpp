#pragma once

#include "host/prepare/allowance.hpp"

namespace inandout::prepare {

struct Repair {
  /// The new range of each quantity; empty if no bounds within the allowance leave a point.
  std::vector<Range> ranges;
  Conflict conflict;  ///< in that case, why, in terms of the stated bounds
};

/// Moves bounds so that the polytope has a point, and no width that is mere noise.
Repair repair_bounds(const Polytope& polytope, const Allowance& allowance, const Progress& progress);

}  // namespace inandout::prepare
