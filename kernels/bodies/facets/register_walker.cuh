// Trial walks in few dimensions: a thread keeps its chain in registers, and the facets are in shared memory.
#pragma once

#include "kernels/cuda/runtime.cuh"
#include "kernels/tables.hpp"
#include "kernels/walks/shared/trial_chain.cuh"
#include "kernels/walks/shared/trial_tuner.hpp"

namespace inandout::cuda::registers {

inline constexpr int block_size = 128;
inline constexpr int facets_at_once = 4;
inline constexpr std::size_t shared_limit = 32 * 1024;

/// The compiled sizes are 4, 8, ..., 24 and 32.
inline int padded_dimension(int dimension) { return round_up(dimension, dimension > 24 ? 8 : 4); }

template <int slots>
struct SharedOracle {
  const float4* rows;
  int facets;

  template <class Chain>
  INANDOUT_FN float operator()(Chain& own) const {
    float gauge = 0;
#pragma unroll 1
    for (const float4 *row = rows, *end = rows + facets * (slots / 4); row != end;
         row += facets_at_once * (slots / 4)) {
      INANDOUT_UNROLL
      for (int facet = 0; facet < facets_at_once; ++facet) {
        float height = 0;
        INANDOUT_UNROLL
        for (int j = 0; j < slots; j += 4) {
          const float4 a = row[(facet * slots + j) / 4];
          height = fmaf(a.x, own.proposal(j),
                        fmaf(a.y, own.proposal(j + 1),
                             fmaf(a.z, own.proposal(j + 2), fmaf(a.w, own.proposal(j + 3), height))));
        }
        gauge = fmaxf(gauge, height);
      }
    }
    return gauge;
  }
};

template <class Rule, int slots>
__global__ __launch_bounds__(block_size, 2) void kernel_register_trials(const Launch launch,
                                                                        const float4* rows, int facets) {
  extern __shared__ float4 shared_rows[];
  for (int i = static_cast<int>(threadIdx.x); i < facets * (slots / 4); i += block_size)
    shared_rows[i] = rows[i];
  __syncthreads();
  thread_run_launch<Rule, ThreadChain<slots, 1>>(launch, nullptr, SharedOracle<slots>{shared_rows, facets});
}

template <template <class, bool> class AnyRule>
class TrialWalker final : public Walker {
 public:
  explicit TrialWalker(const Problem& problem)
      : slots_(padded_dimension(problem.dimension)), facets_(round_up(problem.facets(), facets_at_once)) {
    AlignedVector<float> rows = to_rows(gauge_rows(problem), problem.dimension, slots_);
    rows.resize(static_cast<std::size_t>(facets_) * slots_);
    rows_.assign(rows.data(), rows.size());
  }

  void run(const Launch& launch) override {
    with_rule<AnyRule, float>(launch,
                              [&]<class Rule>() { launch_sized<Rule, 4, 8, 12, 16, 20, 24, 32>(launch); });
  }

 private:
  template <class Rule, int... sizes>
  void launch_sized(const Launch& launch) {
    const Grid grid{static_cast<std::size_t>(launch.chains), block_size, sizeof(float) * facets_ * slots_};
    const auto* rows = reinterpret_cast<const float4*>(rows_.data());
    ((slots_ == sizes ? launch_kernel(kernel_register_trials<Rule, sizes>, grid, launch, rows, facets_)
                      : void()),
     ...);
  }

  int slots_;
  int facets_;
  DeviceArray<float> rows_;
};

/// Whether a chain fits in a thread's registers and the facets in shared memory.
inline bool fit(const Problem& problem) {
  return problem.dimension <= most_register_dimensions &&
         sizeof(float) * padded_dimension(problem.dimension) * problem.facets() <= shared_limit;
}

}  // namespace inandout::cuda::registers
