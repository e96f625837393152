#include "host/plan/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "host/ranks/remote_batch.hpp"
#include "inandout/error.hpp"
#include "kernels/split_batch.hpp"

namespace inandout {

Problem facets_of(const Frame& frame) {
  Problem problem;
  problem.dimension = frame.dimension;
  problem.normals = frame.normals;
  problem.offsets = frame.offsets;
  problem.oracle = frame.oracle.get();
  return problem;
}

Walk choose_walk(const RunOptions& options, const Frame& frame) {
  const bool uniform = std::holds_alternative<Uniform>(options.target);
  if (frame.oracle && options.walk == Walk::automatic) return Walk::in_and_out;
  if (frame.oracle && family_of(options.walk) != Family::trial)
    throw InputError(fmt::format("the {} walk needs facets: for an oracle use in-and-out, ball or speedy",
                                 name_of(options.walk)));
  if (options.walk == Walk::automatic) return Walk::billiard;
  if (!uniform && options.walk != Walk::in_and_out && options.walk != Walk::billiard)
    throw InputError(fmt::format("the {} walk serves only the uniform target: use billiard or in-and-out",
                                 name_of(options.walk)));
  return options.walk;
}

std::uint64_t choose_seed(const RunOptions& options) {
  if (options.seed) return *options.seed;
  // Short enough to survive any JSON reader.
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(0, std::uint64_t{1} << 48)(entropy);
}

double operations_per_sample(Walk walk, const Frame& frame) {
  const double d = frame.dimension;
  const double step =
      operations_per_step(walk, frame.dimension, frame.oracle ? frame.dimension : frame.facets());
  if (family_of(walk) == Family::trajectory) return step;
  if (walk == Walk::coordinate) return step * d * d / 4;
  return step * d * d * (walk == Walk::speedy ? d : walk == Walk::hit_and_run ? 1 : 4);
}

int choose_chains(const Placement& placement, Walk walk, const Frame& frame, std::int64_t rows) {
  const auto share = [&](std::uint64_t rows_each) {
    return std::bit_floor(static_cast<std::uint64_t>(rows) / rows_each);
  };
  // Each chain's warm-up costs as much as some 20 of its rows, so more chains must have idle lanes to fill.
  if (!placement.on_gpu())
    return static_cast<int>(std::clamp<std::uint64_t>(share(64), share(16) < 64 ? 32 : 64, 1024));
  const int filling = filling_chains(threads_per_chain(walk, frame.dimension, frame.oracle != nullptr));
  return static_cast<int>(std::clamp<std::uint64_t>(share(2), 256, filling));
}

int most_gpu_chains(int variables) {
  // Two blocks of two rows a chain, in whole thread blocks.
  const std::size_t fitting = (std::size_t{1} << 30) / (4 * sizeof(double) * variables);
  return std::max(256, static_cast<int>(fitting / 128 * 128));
}

std::unique_ptr<Batch> make_batch(const Problem& problem, const BatchSpec& spec, const Placement& placement) {
  const auto make_local = [&](const BatchSpec& part, int index) {
    return placement.on_gpu() ? make_cuda_batch(problem, part, placement.gpus[index])
                              : make_cpu_batch(problem, part);
  };
  const auto& ranks = serving_ranks();
  if (!ranks.empty() && problem.oracle == nullptr) {
    const auto make_part = [&](const BatchSpec& part, int rank) {
      return rank == 0 ? make_local(part, 0)
                       : make_remote_batch(*ranks[rank - 1], problem, part, placement.gpus);
    };
    return make_split_batch(problem, spec, static_cast<int>(ranks.size()) + 1, make_part,
                            fmt::format(", first of {} ranks", ranks.size() + 1));
  }
  const auto gpus = static_cast<int>(placement.gpus.size());
  return gpus > 1 ? make_split_batch(problem, spec, gpus, make_local, fmt::format(", first of {} GPUs", gpus))
                  : make_local(spec, 0);
}

}  // namespace inandout
