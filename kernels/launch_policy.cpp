#include "kernels/launch_policy.hpp"

#include <algorithm>
#include <cmath>

namespace inandout {
namespace {

/// About a tenth of a second on one core.
constexpr double cpu_launch_operations = 1e10;
/// On an H100.
constexpr double gpu_launch_seconds = 0.1;
/// A step takes no more trials than this as a rule, however many it is allowed.
constexpr int usual_trials = 16;
/// The kernels count trials in floats.
constexpr double most_trials = 0x1p24;

double operations_per_step(const WalkCost& cost, const StepParameters& parameters) {
  return cost.step_operations * std::max(1.0, parameters.step / cost.plain_step) *
         std::min(parameters.max_trials, usual_trials);
}

}  // namespace

std::int64_t LaunchPolicy::steps_for(const Launch& launch) const {
  const double affordable =
      launch_operations / (std::max(launch.chains, filling) * operations_per_step(cost, launch.parameters));
  const double steps = std::min({std::max<double>(affordable, cost.setup_steps), cost.most_steps,
                                 most_trials / launch.parameters.max_trials});
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(steps));
}

int LaunchPolicy::slices_for(const Launch& launch, int chains) const {
  const double steps = static_cast<double>(launch.steps) * launch.draws + cost.setup_steps;
  const double operations = chains * steps * operations_per_step(cost, launch.parameters);
  return static_cast<int>(
      std::clamp<double>(std::ceil(operations / kernel_operations), 1, std::max(chains / least_slice, 1)));
}

LaunchPolicy cpu_policy(const Problem& problem, const WalkDescriptor& walk) {
  WalkCost cost = walk.cost(problem);
  // A CPU does not slice its launches, so it cannot afford to lengthen them.
  cost.setup_steps = 0;
  return {cost, cpu_launch_operations};
}

LaunchPolicy gpu_policy(const Problem& problem, const WalkDescriptor& walk, const Card& card) {
  const WalkCost cost = walk.cost(problem);
  // Launches are sized for one card, so that cards of several models can share a run.
  LaunchPolicy policy{.cost = cost,
                      .launch_operations = gpu_launch_seconds * cost.h100_rate,
                      .filling = h100.filling_threads() / cost.threads_per_chain,
                      .kernel_operations = kernel_seconds * cost.h100_rate * card.walk_speed(),
                      .least_slice = card.least_threads() / cost.threads_per_chain};
  if (problem.oracle != nullptr) {
    // A query is mapped and answered in double precision.
    policy.launch_operations =
        gpu_launch_seconds * h100.double_rate() * card.double_units() / h100.double_units();
    policy.kernel_operations = kernel_seconds * card.double_rate();
  }
  return policy;
}

std::int64_t points_per_launch(const Card& card, double operations_each) {
  return 1 + static_cast<std::int64_t>(kernel_seconds * card.double_rate() / (1 + operations_each));
}

}  // namespace inandout
