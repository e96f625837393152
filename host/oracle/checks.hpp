// The checks that every way to state an oracle makes of its arguments.
#pragma once

#include <string_view>

#include "inandout/oracle.hpp"

namespace inandout::oracle {

/// All of space, with the names that the options give. Refuses too many variables, or the wrong number of
/// names.
Polytope named_space(std::size_t variables, const RoundingOptions& options);

/// Refuses an entry that is not finite.
void require_finite(const std::vector<double>& values, std::string_view name);

}  // namespace inandout::oracle
