#include "kernels/batch.hpp"

#include <algorithm>
#include <cassert>

namespace inandout {

Batch::Batch(const Problem& problem, const BatchSpec& spec, const LaunchPolicy& policy)
    : walk_(spec.walk), has_oracle_(problem.oracle != nullptr), policy_(policy), poll_(spec.poll) {
  assert(spec.chains > 0 && problem.dimension > 0);
  assert(problem.normal_rows().count() == problem.offsets.size());
  assert(!problem.is_sparse() || walk_->coordinates == Coordinates::slack);
  assert(walk_->needs <= problem.body().answers);
  launch_.stream = spec.stream;
  launch_.chains = spec.chains;
  launch_.dimension = problem.dimension;
}

void Batch::record(int draws, std::int64_t thin) {
  reserve_draws(draws, {launch_.stream.seed, launch_.position, launch_.positions_per_step() * thin,
                        launch_.stream.first_chain, static_cast<std::uint32_t>(chains()), has_oracle_});
  run_in_launches(draws, thin, true);
}

void Batch::transfer(Archive& archive) {
  std::vector<float> points = read(chains());
  std::vector<double> weights = log_weights();
  archive(launch_.stream.seed, launch_.stream.purpose, launch_.position, launch_.parameters, launch_.stage,
          points, weights);
  if (!archive.loading()) return;
  assert(weights.size() == static_cast<std::size_t>(chains()));
  place(points);
  set_log_weights(weights);
}

void Batch::run_in_launches(int draws, std::int64_t steps, bool recorded) {
  assert(draws >= 0 && steps >= 0 && launch_.parameters.max_trials > 0);
  const std::int64_t limit = policy_.steps_for(launch_);
  std::int64_t steps_done = 0;
  for (int draw = 0; draw < draws;) {
    const double share = (draw + static_cast<double>(steps_done) / static_cast<double>(steps + 1)) / draws;
    launch_.steps = static_cast<int>(std::min(steps - steps_done, limit));
    launch_.draws =
        static_cast<int>(std::clamp<std::int64_t>(limit / std::max<std::int64_t>(steps, 1), 1, draws - draw));
    steps_done = steps_done + launch_.steps == steps ? 0 : steps_done + launch_.steps;
    Launch launch = launch_;
    for (launch.slices = slices_for(launch); launch.slice < launch.slices; ++launch.slice) {
      poll(share);
      run(launch, recorded && steps_done == 0 ? draw : -1);
      // Even if the poll ends the call between two slices, no position is used twice.
      launch_.position = launch.position_of(launch.draws);
    }
    if (steps_done == 0) draw += launch_.draws;
  }
}

}  // namespace inandout
