// How a batch cuts its work, so that progress shows, an interruption is prompt, and no launch meets a
// display's watchdog.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/card.hpp"
#include "kernels/launch.hpp"

namespace inandout {

struct Problem;

/// Roughly the arithmetic in one query: a trial, a trajectory or a chord.
double operations_per_step(Walk walk, int dimension, int facets);
/// An oracle's cost is unknown, so it counts as a polytope with this many facets.
constexpr int oracle_facets(int dimension) { return 4 * dimension; }

/// The GPU threads that share one chain.
int threads_per_chain(Walk walk, int dimension, bool has_oracle);
/// The chains that fill an H100.
constexpr int filling_chains(int threads_each) { return h100.multiprocessors * 1024 / threads_each; }

/// What one launch on a GPU should take at most. An interruption can wait for two.
inline constexpr double kernel_seconds = 0.25;

struct LaunchPolicy {
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  // Launches decide which random numbers a step gets. So these depend on the job and the kind of device
  // alone: never on timings, nor on a clock, which differs between cards of one model.
  double launch_operations = 0;
  double step_operations = 0;
  double trajectory_time = unlimited;  ///< a longer trajectory costs more in proportion
  int setup_steps = 0;                 ///< a launch costs as much as this many steps before it takes one
  int filling = 0;                     ///< fewer chains than this take no less time

  // A launch that is too long for the card runs in slices of its chains, which changes no row.
  double kernel_operations = unlimited;
  int least_slice = 1;

  /// The most that a launch with these chains and these step parameters should have, over all its draws.
  std::int64_t steps_for(const Launch& launch) const;
  int slices_for(const Launch& launch, int chains) const;
};

LaunchPolicy cpu_policy(const Problem& problem, Walk walk, double launch_operations);
LaunchPolicy gpu_policy(const Problem& problem, Walk walk, const Card& card);

/// How many points one launch should take, where each costs this much in double precision.
std::int64_t points_per_launch(const Card& card, double operations_each);

}  // namespace inandout
