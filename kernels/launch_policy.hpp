// How a batch cuts its work, so that progress shows, an interruption is prompt, and no kernel meets a
// display's watchdog.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/card.hpp"
#include "kernels/walks/descriptor.hpp"

namespace inandout {

/// What one kernel on a GPU should take at most. An interruption can wait for two.
inline constexpr double kernel_seconds = 0.25;

struct LaunchPolicy {
  // Launches decide which random numbers a step gets. So these depend on the job and the kind of device
  // alone: never on timings, nor on a clock, which differs between cards of one model.
  WalkCost cost;
  double launch_operations = 0;
  int filling = 0;  ///< fewer chains than this take no less time

  // A launch that is too long for the card runs in slices of its chains, which changes no row.
  double kernel_operations = std::numeric_limits<double>::infinity();
  int least_slice = 1;

  /// The most that a launch with these chains and these step parameters should have, over all its draws.
  std::int64_t steps_for(const Launch& launch) const;
  int slices_for(const Launch& launch, int chains) const;
};

LaunchPolicy cpu_policy(const Problem& problem, const WalkDescriptor& walk);
LaunchPolicy gpu_policy(const Problem& problem, const WalkDescriptor& walk, const Card& card);

/// How many points one kernel should take, where each costs this much in double precision.
std::int64_t points_per_launch(const Card& card, double operations_each);

}  // namespace inandout
