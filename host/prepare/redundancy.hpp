#pragma once

#include "host/prepare/half_spaces.hpp"

namespace inandout::prepare {

/// The labels, in order, of the rows that the others do not imply, for a body within `radius` of the origin.
/// The work is capped, by a count of operations; rows not yet decided by then are kept.
std::vector<int> needed_rows(HalfSpaces rows, double radius, const Progress& progress);

}  // namespace inandout::prepare
