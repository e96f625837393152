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

Batch::Batch(const Problem& problem, const BatchSpec& spec, const Pacing& pacing)
    : facets_(problem.facets()),
      has_oracle_(problem.oracle != nullptr),
      fingerprint_(fingerprint_of(problem)),
      pacing_(pacing),
      poll_(spec.poll) {
  leg_.walk = spec.walk;
  leg_.stream = spec.stream;
  leg_.chains = spec.chains;
  leg_.dimension = problem.dimension;
}

void Batch::record(int draws, std::int64_t thin) {
  reserve_draws(draws, {leg_.stream.seed, leg_.position, leg_.positions_per_step() * thin,
                        leg_.stream.first_chain, static_cast<std::uint32_t>(chains()), has_oracle_});
  run_in_legs(draws, thin, true);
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
  archive(leg_.stream.purpose, leg_.position, leg_.pace, leg_.stage, points, weights);
  if (!archive.loading()) return;
  if (weights.size() != static_cast<std::size_t>(chains()))
    throw InputError("the checkpoint is for another number of chains");
  place(points);
  set_log_weights(weights);
}

std::int64_t Batch::steps_per_leg() const {
  auto steps = static_cast<double>(pacing_.steps_for(leg_));
  // The kernels count trials in floats.
  steps = std::min(steps, 0x1p24 / leg_.pace.max_trials);
  // Each step of hit-and-run has its own row in a table that should stay in cache.
  if (walk() == Walk::hit_and_run) steps = std::min(steps, 16 + 0x1p18 / (2.0 * facets_ + dimension()));
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(steps));
}

void Batch::run_in_legs(int draws, std::int64_t steps, bool recorded) {
  const std::int64_t limit = steps_per_leg();
  std::int64_t steps_done = 0;
  for (int draw = 0; draw < draws;) {
    const double share = (draw + static_cast<double>(steps_done) / static_cast<double>(steps + 1)) / draws;
    leg_.steps = static_cast<int>(std::min(steps - steps_done, limit));
    leg_.draws =
        static_cast<int>(std::clamp<std::int64_t>(limit / std::max<std::int64_t>(steps, 1), 1, draws - draw));
    steps_done = steps_done + leg_.steps == steps ? 0 : steps_done + leg_.steps;
    Leg leg = leg_;
    for (leg.slices = slices_for(leg); leg.slice < leg.slices; ++leg.slice) {
      poll(share);
      run(leg, recorded && steps_done == 0 ? draw : -1);
      // Even if the poll ends the call between two slices, no position is used twice.
      leg_.position = leg.position_of(leg.draws);
    }
    if (steps_done == 0) draw += leg_.draws;
  }
}

}  // namespace inandout
