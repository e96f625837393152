#include "kernels/batch.hpp"

#include <algorithm>
#include <bit>

namespace inandout {
namespace {

std::uint64_t fingerprint_of(const Problem& problem) {
  std::uint64_t mixed = 0;
  for (const auto table : {problem.normals, problem.offsets, problem.precision, problem.slope})
    for (const double value : table)
      mixed = std::rotl((mixed ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15, 29);
  return mixed;
}

}  // namespace

Batch::Batch(const Problem& problem, const BatchSpec& spec, const LaunchPolicy& policy)
    : facets_(problem.facets()),
      has_oracle_(problem.oracle != nullptr),
      fingerprint_(fingerprint_of(problem)),
      policy_(policy),
      poll_(spec.poll) {
  launch_.walk = spec.walk;
  launch_.stream = spec.stream;
  launch_.chains = spec.chains;
  launch_.dimension = problem.dimension;
}

void Batch::record(int draws, std::int64_t thin) {
  reserve_draws(draws, {launch_.stream.seed, launch_.position, launch_.positions_per_step() * thin,
                        launch_.stream.first_chain, static_cast<std::uint32_t>(chains()), has_oracle_});
  run_in_launches(draws, thin, true);
}

std::span<const double> Batch::draw(int draws, std::int64_t thin) {
  record(draws, thin);
  start_map_back({});
  return finish_map_back();
}

void Batch::transfer(Archive& archive) {
  transfer_device_kind(archive, device());
  // The walk's frame is worked out again, and another processor's BLAS may break a tie the other way.
  std::uint64_t saved_fingerprint = fingerprint_;
  archive(saved_fingerprint);
  if (saved_fingerprint != fingerprint_)
    throw InputError(
        "the checkpoint is for another kind of processor, which gave the chains other coordinates");
  std::vector<float> points = read(chains());
  std::vector<double> weights = log_weights();
  archive(launch_.stream.purpose, launch_.position, launch_.parameters, launch_.stage, points, weights);
  if (!archive.loading()) return;
  if (weights.size() != static_cast<std::size_t>(chains()))
    throw InputError("the checkpoint is for another number of chains");
  place(points);
  set_log_weights(weights);
}

std::int64_t Batch::steps_per_launch() const {
  auto steps = static_cast<double>(policy_.steps_for(launch_));
  // The kernels count trials in floats.
  steps = std::min(steps, 0x1p24 / launch_.parameters.max_trials);
  // Each step of hit-and-run has its own row in a table that should stay in cache.
  if (walk() == Walk::hit_and_run) steps = std::min(steps, 16 + 0x1p18 / (2.0 * facets_ + dimension()));
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(steps));
}

void Batch::run_in_launches(int draws, std::int64_t steps, bool recorded) {
  const std::int64_t limit = steps_per_launch();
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
