#pragma once

#include "host/common/watch.hpp"
#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// Removes the rows that the others imply, from a rounded region that lies within `radius` of the origin.
/// The work is capped, by a count of operations; rows not yet decided by then are kept.
void remove_redundant_rows(Region& region, double radius, const Watch& watch);

}  // namespace inandout::prepare
