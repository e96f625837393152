#include "kernels/walks/in_and_out/cooling.hpp"
#include "kernels/walks/shared/trial_tuner.hpp"

namespace inandout {

INANDOUT_DECLARE_LAUNCHERS(make_crank_nicolson_walker)

namespace walks {
// A line in the list of walks would declare this, and give it an id of its own.
extern const WalkDescriptor crank_nicolson;
}  // namespace walks

constexpr WalkDescriptor walks::crank_nicolson{
    .id = Walk::automatic,
    .needs = Query::facets,
    .keeps = Laws::round_gaussian,
    .has_certificate = false,
    .preference = 0,
    .coordinates = Coordinates::aligned,
    .step_size = StepSize::length,
    .has_trial_limit = false,
    .cost =
        [](const Problem& problem) {
          return trial_cost(problem, 4.0 * problem.dimension * problem.dimension);
        },
    .standard_parameters = [](int d) { return StepParameters{3 / (static_cast<float>(d) + 2), 1}; },
    .tune =
        [](Batch& batch, int /*facets*/, const StepParameters& given) {
          batch.set_parameters(crank_nicolson.standard_parameters(batch.dimension()));
          batch.advance(batch.dimension() * batch.dimension());
          tune_trials(batch, batch.parameters().step, {1}, given);
        },
    .follow = [](Batch& batch, double variance,
                 std::int64_t /*sweeps*/) { return spread_out(batch, variance); },
    .on_cpu = cpu::make_crank_nicolson_walker,
    .on_gpu = INANDOUT_IF_CUDA(cuda::make_crank_nicolson_walker)};

}  // namespace inandout
