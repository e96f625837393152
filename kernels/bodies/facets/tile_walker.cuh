// Trial walks at any size, on tensor cores. A warp owns a tile of eight chains, four threads to each.
//
// Facets and proposals are both split into a high and a low half-precision part, and three products give the
// heights as accurately as floats would. Heights come from the proposal itself, so nothing drifts.
#pragma once

#include <cuda_fp16.h>

#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/tensor.cuh"
#include "kernels/tables.hpp"
#include "kernels/walks/shared/trial_chain.cuh"

namespace inandout::cuda::tiles {

inline constexpr int block_size = 128;
inline constexpr int threads_per_chain = 4;
inline constexpr int tile_facets = 16;
inline constexpr int tiles_at_once = 2;
inline constexpr int slots_per_product = 4;  ///< a product has depth 16, spread over a chain's threads
/// The facets are scaled up, so that their low parts stay clear of half precision's subnormals.
inline constexpr float facet_scale = 1024;

/// Two numbers, as two words of two halves.
struct Split {
  unsigned high;
  unsigned low;
};

__host__ __device__ __forceinline__ unsigned bits_of(const __half2& pair) {
  const __half2_raw raw = pair;
  unsigned bits = 0;
  memcpy(&bits, &raw, sizeof bits);
  return bits;
}

__host__ __device__ __forceinline__ Split split(float first, float second) {
  const __half2 high = __floats2half2_rn(first, second);
  return {bits_of(high), bits_of(__floats2half2_rn(first - __low2float(high), second - __high2float(high)))};
}

struct TensorOracle {
  const uint4* fragments;  ///< in the order of use: pass, product, tile, high or low, lane
  int passes;

  template <class Chain>
  INANDOUT_FN float operator()(Chain& own) const {
    const unsigned lane = threadIdx.x % warp_size;
    const uint4* next = fragments + lane;
    // A thread's sums belong to chains 2 part and 2 part + 1 of the tile.
    float even = 0;
    float odd = 0;
#pragma unroll 1
    for (int pass = 0; pass < passes; ++pass) {
      float sums[tiles_at_once][4] = {};
      float corrections[tiles_at_once][4] = {};
      INANDOUT_UNROLL
      for (int slot = 0; slot < own.size(); slot += slots_per_product) {
        const Split first = split(own.proposal(slot), own.proposal(slot + 1));
        const Split second = split(own.proposal(slot + 2), own.proposal(slot + 3));
        INANDOUT_UNROLL
        for (int tile = 0; tile < tiles_at_once; ++tile, next += 2 * warp_size) {
          const uint4 high = next[0];
          warp_multiply_add(corrections[tile], high, first.low, second.low);
          warp_multiply_add(sums[tile], high, first.high, second.high);
          warp_multiply_add(corrections[tile], next[warp_size], first.high, second.high);
        }
      }
      INANDOUT_UNROLL
      for (int tile = 0; tile < tiles_at_once; ++tile) {
        even = fmaxf(even, fmaxf(sums[tile][0] + corrections[tile][0], sums[tile][2] + corrections[tile][2]));
        odd = fmaxf(odd, fmaxf(sums[tile][1] + corrections[tile][1], sums[tile][3] + corrections[tile][3]));
      }
    }

    // Lanes whose own chain is odd gather the odd maxima, and the others the even ones.
    const unsigned chain = lane / threads_per_chain;
    const bool is_odd = chain % 2 != 0;
    float gauge = fmaxf(is_odd ? odd : even, __shfl_xor_sync(whole_warp, is_odd ? even : odd, 4));
    gauge = fmaxf(gauge, __shfl_xor_sync(whole_warp, gauge, 8));
    gauge = fmaxf(gauge, __shfl_xor_sync(whole_warp, gauge, 16));
    return __shfl_sync(whole_warp, gauge, static_cast<int>(chain % 2 * threads_per_chain + chain / 2)) *
           (1 / facet_scale);
  }
};

template <class Rule, int slots>
__global__ __launch_bounds__(block_size) void kernel_tile_trials(const Launch launch,
                                                                 const TensorOracle oracle, float* scratch) {
  thread_run_launch<Rule, ThreadChain<slots, threads_per_chain>>(launch, scratch, oracle);
}

template <template <class, bool> class AnyRule>
class TrialWalker final : public Walker {
 public:
  explicit TrialWalker(const Problem& problem)
      : slots_(ThreadChain<0, threads_per_chain>::slots_for(problem.dimension)),
        passes_((problem.facets() + tiles_at_once * tile_facets - 1) / (tiles_at_once * tile_facets)),
        fragments_(arrange(problem)) {}

  void run(const Launch& launch) override {
    const Grid grid{static_cast<std::size_t>(launch.chains) * threads_per_chain, block_size};
    const TensorOracle oracle{fragments_.data(), passes_};
    float* scratch = slots_ > 32 ? scratch_.reserve(grid.padded_threads() * 3 * slots_) : nullptr;
    with_rule<AnyRule, float>(launch, [&]<class Rule>() {
      const auto kernel = slots_ == 8    ? kernel_tile_trials<Rule, 8>
                          : slots_ == 16 ? kernel_tile_trials<Rule, 16>
                          : slots_ == 24 ? kernel_tile_trials<Rule, 24>
                          : slots_ == 32 ? kernel_tile_trials<Rule, 32>
                                         : kernel_tile_trials<Rule, 0>;
      launch_kernel(kernel, grid, launch, oracle, scratch);
    });
  }

 private:
  AlignedVector<uint4> arrange(const Problem& problem) const {
    const std::size_t stride = static_cast<std::size_t>(slots_) * threads_per_chain;
    AlignedVector<float> rows = to_rows(gauge_rows(problem), problem.dimension, static_cast<int>(stride));
    rows.resize(stride * passes_ * tiles_at_once * tile_facets);
    const auto pair_at = [&](int facet, int j) {
      return split(facet_scale * rows[facet * stride + j], facet_scale * rows[facet * stride + j + 1]);
    };

    AlignedVector<uint4> fragments;
    for (int pass = 0; pass < passes_; ++pass)
      for (int slot = 0; slot < slots_; slot += slots_per_product)
        for (int tile = 0; tile < tiles_at_once; ++tile)
          for (const auto half : {&Split::high, &Split::low})
            for (int lane = 0; lane < warp_size; ++lane) {
              const int facet = (pass * tiles_at_once + tile) * tile_facets + lane / threads_per_chain;
              const int j = ThreadChain<0, threads_per_chain>::coordinate_of(slot, lane % threads_per_chain);
              fragments.push_back({pair_at(facet, j).*half, pair_at(facet + 8, j).*half,
                                   pair_at(facet, j + 2).*half, pair_at(facet + 8, j + 2).*half});
            }
    return fragments;
  }

  int slots_;
  int passes_;
  DeviceArray<uint4> fragments_;
  DeviceArray<float> scratch_;
};

}  // namespace inandout::cuda::tiles
