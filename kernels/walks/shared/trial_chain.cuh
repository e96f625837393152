// Where the trial walks keep a chain on the GPU, and the kernel body that runs them against any oracle.
#pragma once

#include "kernels/cuda/lanes.cuh"
#include "kernels/walks/shared/trials-inl.hpp"

namespace inandout::cuda {

/// A thread's share of one chain. `threads` neighbouring threads hold the chain between them, in runs of
/// eight coordinates, which is what one block of the generator yields. With `slots` above 0 that many
/// coordinates stay in registers; with 0, any number go to `scratch`.
template <int slots, int threads>
class ThreadChain {
 public:
  INANDOUT_FN ThreadChain(const Launch& launch, float* scratch)
      : chain(static_cast<int>(thread_index() / threads)),
        part(static_cast<int>(threadIdx.x % threads)),
        noise(launch.stream, chain),
        dimension_(launch.dimension),
        spilled_(scratch, 3 * size(), thread_index()) {}

  static constexpr int slots_for(int dimension) {
    return round_up(dimension, normals_per_block * threads) / threads;
  }
  static constexpr int coordinate_of(int slot, int part) {
    return (slot / normals_per_block * threads + part) * normals_per_block + slot % normals_per_block;
  }

  INANDOUT_FN int size() const { return slots > 0 ? slots : slots_for(dimension_); }
  INANDOUT_FN int coordinate(int slot) const { return coordinate_of(slot, part); }

  INANDOUT_FN float& point(int slot) { return at(3 * slot); }
  INANDOUT_FN float& centre(int slot) { return at(3 * slot + 1); }
  INANDOUT_FN float& proposal(int slot) { return at(3 * slot + 2); }

  INANDOUT_FN void fill_proposal(std::uint64_t position) {
    INANDOUT_UNROLL
    for (int first = 0; first < size(); first += normals_per_block) {
      float normals[normals_per_block];
      noise.normals(position, first / normals_per_block * threads + part, normals);
      INANDOUT_UNROLL
      for (int i = 0; i < normals_per_block; ++i)
        if (slots == 0 || first + i < slots) proposal(first + i) = is_padding(first + i) ? 0 : normals[i];
    }
  }

  /// Only a thread's last run can reach past the dimension.
  INANDOUT_FN bool is_padding(int slot) const {
    return slot + normals_per_block >= size() && coordinate(slot) >= dimension_;
  }

  static INANDOUT_FN float total(float value) {
    INANDOUT_UNROLL
    for (int gap = 1; gap < threads; gap *= 2) value += __shfl_xor_sync(whole_warp, value, gap);
    return value;
  }

  const int chain;
  const int part;
  const ChainNoise noise;

 private:
  INANDOUT_FN float& at(int index) {
    if constexpr (slots > 0) {
      return registers_[index];
    } else {
      return spilled_[index];
    }
  }

  int dimension_;
  ThreadArray spilled_;
  float registers_[slots > 0 ? 3 * slots : 1];
};

/// Threads past the last chain walk a dummy from the origin, as their warp's votes and products need them.
template <class Rule, class Chain, class Oracle>
INANDOUT_FN void thread_run_launch(const Launch& launch, float* scratch, const Oracle& oracle) {
  Chain own(launch, scratch);
  const bool real = own.chain < launch.chains;
  INANDOUT_UNROLL
  for (int i = 0; i < own.size(); ++i)
    own.point(i) =
        real && !own.is_padding(i)
            ? launch.points[static_cast<std::size_t>(own.chain) * launch.dimension + own.coordinate(i)]
            : 0;

  for (int draw = 0; draw < launch.draws; ++draw) {
    const auto counts = run_trials<float, Rule>(launch, launch.position_of(draw), own, oracle);
    if (!real) continue;
    INANDOUT_UNROLL
    for (int i = 0; i < own.size(); ++i)
      if (!own.is_padding(i)) record_coordinate(launch, draw, own.chain, own.coordinate(i), own.point(i));
    if (own.part == 0)
      launch.counters[own.chain] =
          launch.counters[own.chain] +
          Counters{static_cast<std::uint32_t>(counts.queries), static_cast<std::uint32_t>(counts.rejections)};
  }
}

template <template <class, bool> class Rule>
struct RuleTag {};

}  // namespace inandout::cuda
