// The ball walk, and the speedy walk, which is the same rule with more than one trial.
#include <cmath>

#include "kernels/walks/shared/trial_tuner.hpp"

namespace inandout {

INANDOUT_DECLARE_LAUNCHERS(make_ball_walker)

namespace {

constexpr int speedy_trials = 256;

void tune_radius(Batch& batch, const StepParameters& start, const StepParameters& given) {
  // The best radius depends on the boundary, so the chains must get there first.
  batch.set_parameters(start);
  batch.advance(static_cast<std::int64_t>(batch.dimension() / (start.step * start.step)) + 1);
  tune_trials(batch, start.step, {start.max_trials}, given);
}

}  // namespace

constexpr WalkDescriptor walks::ball{
    .id = Walk::ball,
    .needs = Query::membership,
    .keeps = Laws::uniform,
    .has_certificate = false,
    .preference = 0,
    .coordinates = Coordinates::aligned,
    .step_size = StepSize::length,
    .has_trial_limit = false,
    .cost = [](const Problem& problem) { return trial_cost(problem, 4 * std::pow(problem.dimension, 2)); },
    .standard_parameters = [](int d) { return StepParameters{4 / std::sqrt(static_cast<float>(d) + 4), 1}; },
    .tune =
        [](Batch& batch, int /*facets*/, const StepParameters& given) {
          tune_radius(batch, {3 / std::sqrt(static_cast<float>(batch.dimension()) + 2), 1}, given);
        },
    .follow = nullptr,
    .on_cpu = cpu::make_ball_walker,
    .on_gpu = INANDOUT_IF_CUDA(cuda::make_ball_walker)};

constexpr WalkDescriptor walks::speedy = [] {
  WalkDescriptor walk = ball;
  walk.id = Walk::speedy;
  walk.has_trial_limit = true;
  walk.cost = [](const Problem& problem) { return trial_cost(problem, std::pow(problem.dimension, 3)); };
  walk.standard_parameters = [](int d) { return StepParameters{1 / std::sqrt(d + 4.0F), speedy_trials}; };
  walk.tune = [](Batch& batch, int /*facets*/, const StepParameters& given) {
    tune_radius(batch, {1 / static_cast<float>(batch.dimension()), speedy_trials}, given);
  };
  return walk;
}();

}  // namespace inandout
