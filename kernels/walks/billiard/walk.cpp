#include <cmath>

#include "kernels/walks/billiard/tables.hpp"

namespace inandout {

INANDOUT_DECLARE_LAUNCHERS(make_billiard_walker)

namespace {

/// A trajectory's time, in standard deviations of a law that is still being cooled.
constexpr double trajectory_spreads = 2.4;

WalkCost cost(const Problem& problem) {
  const double d = problem.dimension;
  const double m = problem.facets();
  // Only the pilot knows which facets a trajectory follows, so these figures are upper bounds.
  const double gram_side =
      has_gram_matrix(problem)
          ? m
          : std::min<double>(most_followed_share * m, most_facets_with_gram(problem.dimension));
  // A trajectory has about d reflections.
  return {.step_operations = 20 * (m + 100) * (d + 1),
          .steps_per_sample = 1,
          .plain_step = 2,
          .h100_rate = 2.5e12,
          .threads_per_chain = 32,
          .table_bytes = sizeof(float) * (3 * m * d + gram_side * gram_side),
          .products_per_query = 7 * m + 2 * d,
          .products_per_step = 4 * d * m,
          .bytes_per_query = sizeof(float) * m};
}

}  // namespace

constexpr WalkDescriptor walks::billiard{
    .id = Walk::billiard,
    .needs = Query::facets,
    .keeps = Laws::quadratic,
    .has_certificate = false,
    .preference = 2,
    .coordinates = Coordinates::rounded,
    .step_size = StepSize::length,
    .has_trial_limit = false,
    .cost = cost,
    .standard_parameters = [](int /*dimension*/) { return StepParameters{2, 1}; },
    .tune =
        [](Batch& batch, int /*facets*/, const StepParameters& given) {
          batch.set_parameters({given.step > 0 ? given.step : standard_trajectory_time, 1});
          batch.advance(2);
        },
    .follow = [](Batch& batch, double variance, std::int64_t /*sweeps*/) -> std::int64_t {
      batch.set_parameters({static_cast<float>(trajectory_spreads * std::sqrt(variance)), 1});
      batch.advance(1);
      return 1;
    },
    .on_cpu = cpu::make_billiard_walker,
    .on_gpu = INANDOUT_IF_CUDA(cuda::make_billiard_walker)};

}  // namespace inandout
