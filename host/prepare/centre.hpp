#pragma once

#include "host/common/watch.hpp"
#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// Several times the steps that the worst known start needs, where there is a centre.
inline constexpr int most_centring_steps = 300;

/// Moves the origin, which may start outside, near to the minimum of the potential less the sum of the
/// logarithms of the slacks, and returns the whitener of that function's Hessian there. Returns nothing if no
/// minimum was reached in that many steps: there may be none.
std::optional<Matrix> find_centre(Region& region, int steps, const Watch& watch);

}  // namespace inandout::prepare
