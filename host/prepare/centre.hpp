#pragma once

#include "host/common/watch.hpp"
#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// Moves the origin, which may start outside, near to the minimum of the potential less the sum of the
/// logarithms of the slacks. False if none was reached in that many steps: there may be none.
bool find_centre(Region& region, int steps, const Watch& watch);

}  // namespace inandout::prepare
