#include "kernels/walks/shared/trial_tuner.hpp"

#include <algorithm>

namespace inandout {
namespace {

/// The ladder spans a factor of 500 each way.
constexpr float rung_factor = 1.3F;
constexpr int max_ladder_rungs = 24;
/// The moves that one estimate averages, so that its noise is below the gain that a rung must show.
constexpr int watched_moves = 1024;
constexpr double least_upward_gain = 1.05;

/// The squared distance covered for each oracle query, over launches too short to feel the body's size.
double efficiency(Batch& batch, const StepParameters& parameters) {
  batch.set_parameters(parameters);
  const int watched = std::min(batch.chains(), watched_moves);
  const int launches = watched_moves / watched;
  const Counters before = batch.counters();
  double distance = 0;
  std::vector<float> from = batch.read(watched);
  for (int launch = 0; launch < launches; ++launch) {
    batch.advance(std::max(1, batch.dimension() / 2));
    std::vector<float> to = batch.read(watched);
    for (std::size_t i = 0; i < to.size(); ++i) distance += (to[i] - from[i]) * (to[i] - from[i]);
    from = std::move(to);
  }
  return distance / static_cast<double>((batch.counters() - before).queries);
}

struct Candidate {
  StepParameters parameters;
  double efficiency;
};

/// Climbs a ladder of step sizes. Large steps stick in corners, so one must be clearly better to be taken.
Candidate best_step(Batch& batch, const StepParameters& start) {
  Candidate best{start, efficiency(batch, start)};
  for (const float factor : {rung_factor, 1 / rung_factor}) {
    for (int rung = 0; rung < max_ladder_rungs; ++rung) {
      const StepParameters parameters{best.parameters.step * factor, start.max_trials};
      const double gain = efficiency(batch, parameters);
      if (gain < best.efficiency * (factor > 1 ? least_upward_gain : 1) || (factor > 1 && gain == 0)) break;
      best = {parameters, gain};
    }
    if (best.parameters.step != start.step) break;
  }
  return best;
}

}  // namespace

WalkCost trial_cost(const Problem& problem, double steps_per_sample) {
  const double d = problem.dimension;
  const double m = problem.body().cost_in_facets;
  const bool tiled = d > most_register_dimensions && problem.oracle == nullptr;
  return {.step_operations = 2 * m * d + 100 * d + 100,
          .steps_per_sample = steps_per_sample,
          .h100_rate = 2e13,
          .threads_per_chain = tiled ? 4 : 1,
          .table_bytes = sizeof(float) * static_cast<double>(problem.normals.size()),
          .products_per_query = 2 * m * d,
          .on_tensor_cores = tiled};
}

void tune_trials(Batch& batch, float start, std::vector<int> trial_limits, const StepParameters& given) {
  if (given.max_trials > 0) trial_limits = {given.max_trials};
  Candidate best{{start, 1}, -1};
  for (const int trials : trial_limits) {
    const StepParameters fixed{given.step, trials};
    const Candidate next = given.step > 0 ? Candidate{fixed, efficiency(batch, fixed)}
                                          : best_step(batch, {best.parameters.step, trials});
    if (next.efficiency <= best.efficiency) break;
    best = next;
  }
  batch.set_parameters(best.parameters);
}

}  // namespace inandout
