#pragma once

#include <string>

#include "host/prepare/allowance.hpp"

// What a body tells its user, as its diagnosis or its caveat.
namespace inandout::prepare {

/// The constraints at fault, by how much they miss, and what to do.
std::string explain_emptiness(const Polytope& polytope, const Conflict& conflict, const Allowance& allowance);

std::string explain_doubt(const Polytope& polytope, const std::vector<Limit>& limits);

/// The bounds that differ in `ranges`, those that moved farthest first; empty if none does.
std::string explain_repair(const Polytope& stated, const std::vector<Range>& ranges, double tolerance);

}  // namespace inandout::prepare
