#pragma once

#include <span>

#include "host/prepare/prepared.hpp"

namespace inandout {

/// Throws if one of the rows misses a constraint by more than 1e-9 of its size.
void check_feasible(const Polytope& polytope, const Frame& frame, std::span<const double> rows);

}  // namespace inandout
