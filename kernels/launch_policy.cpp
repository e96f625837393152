#include "kernels/launch_policy.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/tables.hpp"

namespace inandout {
namespace {

/// On an H100.
constexpr double launch_seconds = 0.1;

/// Operations a second on an H100, in the slowest case of each family in docs/benchmark.md, rounded down.
double slowest_rate(Walk walk) {
  if (family_of(walk) == Family::trial) return 2e13;
  return family_of(walk) == Family::trajectory ? 2.5e12 : 2e12;
}

double queries_per_step(const LaunchPolicy& policy, const Launch& launch) {
  if (family_of(launch.walk) == Family::trajectory)
    return std::max(1.0, launch.parameters.step / policy.trajectory_time);
  return std::min(launch.parameters.max_trials, 16);
}

}  // namespace

double operations_per_step(Walk walk, int dimension, int facets) {
  const double d = dimension;
  const double m = facets;
  switch (family_of(walk)) {
    case Family::trial:
      return 2 * m * d + 100 * d + 100;
    case Family::trajectory:
      return 20 * (m + 100) * (d + 1);
    case Family::chord:
      break;
  }
  return 10 * m + 4 * d + 100;
}

int threads_per_chain(Walk walk, int dimension, bool has_oracle) {
  if (family_of(walk) == Family::trajectory) return 32;
  return family_of(walk) == Family::trial && dimension > 32 && !has_oracle ? 4 : 1;
}

std::int64_t LaunchPolicy::steps_for(const Launch& launch) const {
  const double steps = launch_operations /
                       (std::max(launch.chains, filling) * queries_per_step(*this, launch) * step_operations);
  return std::max<std::int64_t>({1, setup_steps, static_cast<std::int64_t>(steps)});
}

int LaunchPolicy::slices_for(const Launch& launch, int chains) const {
  const double steps = static_cast<double>(launch.steps) * launch.draws + setup_steps;
  const double operations = chains * steps * queries_per_step(*this, launch) * step_operations;
  return static_cast<int>(
      std::clamp<double>(std::ceil(operations / kernel_operations), 1, std::max(chains / least_slice, 1)));
}

LaunchPolicy cpu_policy(const Problem& problem, Walk walk, double launch_operations) {
  return {launch_operations, operations_per_step(walk, problem.dimension, problem.facets())};
}

LaunchPolicy gpu_policy(const Problem& problem, Walk walk, const Card& card) {
  const int d = problem.dimension;
  const int threads = threads_per_chain(walk, d, problem.oracle != nullptr);
  LaunchPolicy policy{.launch_operations = launch_seconds * slowest_rate(walk),
                      .step_operations = operations_per_step(walk, d, problem.facets()),
                      .trajectory_time = 2,
                      .filling = filling_chains(threads),
                      .kernel_operations = kernel_seconds * slowest_rate(walk) * card.walk_speed(),
                      .least_slice = card.least_threads() / threads};
  if (problem.oracle != nullptr) {
    // A query is mapped and answered in double precision.
    policy.step_operations = operations_per_step(walk, d, oracle_facets(d));
    policy.launch_operations =
        launch_seconds * h100.double_rate() * card.double_units() / h100.double_units();
    policy.kernel_operations = kernel_seconds * card.double_rate();
  } else if (family_of(walk) == Family::chord) {
    // A launch starts by working out its slacks, and a coordinate touches only the facets that it meets.
    policy.setup_steps = d / 2;
    if (walk == Walk::coordinate)
      policy.step_operations = operations_per_step(walk, 1, static_cast<int>(count_crossings(problem) / d));
  }
  return policy;
}

std::int64_t points_per_launch(const Card& card, double operations_each) {
  return 1 + static_cast<std::int64_t>(kernel_seconds * card.double_rate() / (1 + operations_each));
}

}  // namespace inandout
