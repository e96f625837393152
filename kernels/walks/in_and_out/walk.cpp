#include "kernels/walks/in_and_out/cooling.hpp"
#include "kernels/walks/shared/trial_tuner.hpp"

namespace inandout {

INANDOUT_DECLARE_LAUNCHERS(make_in_and_out_walker)

constexpr WalkDescriptor walks::in_and_out{
    .id = Walk::in_and_out,
    .needs = Query::membership,
    .keeps = Laws::quadratic,
    .has_certificate = true,
    .preference = 1,
    .coordinates = Coordinates::aligned,
    .step_size = StepSize::variance,
    .has_trial_limit = true,
    .cost =
        [](const Problem& problem) {
          return trial_cost(problem, 4.0 * problem.dimension * problem.dimension);
        },
    .standard_parameters = [](int d) { return StepParameters{3 / (static_cast<float>(d) + 2), 2}; },
    .tune =
        [](Batch& batch, int facets, const StepParameters& given) {
          cool(batch, facets);
          tune_trials(batch, batch.parameters().step, {2, 4, 8, 16}, given);
        },
    .follow = [](Batch& batch, double variance,
                 std::int64_t /*sweeps*/) { return spread_out(batch, variance); },
    .on_cpu = cpu::make_in_and_out_walker,
    .on_gpu = INANDOUT_IF_CUDA(cuda::make_in_and_out_walker)};

}  // namespace inandout
