#include "host/sample/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/anneal/cooling.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

constexpr int max_trials_limit = 1 << 20;
constexpr int speedy_trials = 256;
/// Longer trajectories mix no better: on a simplex they mix worse.
constexpr float trajectory_time = 1.8F;
constexpr int max_ladder_rungs = 24;

/// The squared distance covered for each oracle query, over launches too short to feel the body's size.
double efficiency(Batch& batch, const StepParameters& parameters) {
  batch.set_parameters(parameters);
  const int watched = std::min(batch.chains(), 1024);
  const int launches = 1024 / watched;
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
  for (const float factor : {1.3F, 1 / 1.3F}) {
    for (int rung = 0; rung < max_ladder_rungs; ++rung) {
      const StepParameters parameters{best.parameters.step * factor, start.max_trials};
      const double gain = efficiency(batch, parameters);
      if (gain < best.efficiency * (factor > 1 ? 1.05 : 1) || (factor > 1 && gain == 0)) break;
      best = {parameters, gain};
    }
    if (best.parameters.step != start.step) break;
  }
  return best;
}

StepParameters tuned_trials(Batch& batch, float start, float fixed_step,
                            const std::vector<int>& trial_limits) {
  Candidate best{{start, 1}, -1};
  for (const int trials : trial_limits) {
    const StepParameters fixed{fixed_step, trials};
    const Candidate next = fixed_step > 0 ? Candidate{fixed, efficiency(batch, fixed)}
                                          : best_step(batch, {best.parameters.step, trials});
    if (next.efficiency <= best.efficiency) break;
    best = next;
  }
  return best.parameters;
}

}  // namespace

void check_step_options(Walk walk, const SampleOptions& options) {
  if (options.step_size != 0 && family_of(walk) == Family::chord)
    throw InputError(fmt::format("the {} walk has no step size", name_of(walk)));
  if (options.step_size != 0 && !(options.step_size >= 1e-12 && options.step_size <= 1e4))
    throw InputError(fmt::format("the step size is {}, but must be from 1e-12 to 1e4", options.step_size));
  if (options.max_trials != 0 && walk != Walk::in_and_out && walk != Walk::speedy)
    throw InputError(
        fmt::format("the {} walk has no trial limit; in-and-out and speedy have", name_of(walk)));
  if (options.max_trials < 0 || options.max_trials > max_trials_limit)
    throw InputError(
        fmt::format("the trial limit is {}, but must be from 1 to {}", options.max_trials, max_trials_limit));
}

void tune(Batch& batch, int facets, const SampleOptions& options) {
  const int d = batch.dimension();
  const auto given = static_cast<float>(options.step_size);
  const auto limits = [&](const std::vector<int>& defaults) {
    return options.max_trials > 0 ? std::vector{options.max_trials} : defaults;
  };
  switch (batch.walk()) {
    case Walk::in_and_out:
      cool(batch, facets);
      return batch.set_parameters(
          tuned_trials(batch, batch.parameters().step, std::sqrt(given), limits({2, 4, 8, 16})));
    case Walk::ball:
    case Walk::speedy: {
      const bool speedy = batch.walk() == Walk::speedy;
      const StepParameters start{
          speedy ? 1.0F / static_cast<float>(d) : 3 / std::sqrt(static_cast<float>(d) + 2),
          speedy ? speedy_trials : 1};
      // The best radius depends on the boundary, so the chains must get there first.
      batch.set_parameters(start);
      batch.advance(static_cast<std::int64_t>(d / (start.step * start.step)) + 1);
      return batch.set_parameters(tuned_trials(batch, start.step, given, limits({start.max_trials})));
    }
    case Walk::billiard:
      batch.set_parameters({given > 0 ? given : trajectory_time, 1});
      return batch.advance(2);
    default:
      return batch.advance(d);
  }
}

double step_size_of(Walk walk, const StepParameters& parameters) {
  if (family_of(walk) == Family::chord) return 0;
  return walk == Walk::in_and_out ? parameters.step * parameters.step : parameters.step;
}

}  // namespace inandout
