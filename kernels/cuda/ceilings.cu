#include <algorithm>
#include <chrono>

#include "kernels/ceilings.hpp"
#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/tensor.cuh"
#include "kernels/gpus.hpp"

namespace inandout {
namespace cuda {
namespace {

constexpr int block_size = 256;
constexpr int independent_sums = 8;
constexpr int unrolled = 8;

template <bool tensor>
__global__ __launch_bounds__(block_size, 2) void kernel_multiply_add(int rounds, float* out) {
  float sums[independent_sums][4] = {};
  const float factor = 1e-3F * static_cast<float>(threadIdx.x);
  const unsigned halves = 0x2c003000U + threadIdx.x * 0x00010003U;
  for (int round = 0; round < rounds; ++round) {
    INANDOUT_UNROLL
    for (int i = 0; i < unrolled * independent_sums; ++i) {
      auto& sum = sums[i % independent_sums];
      if constexpr (tensor) {
        warp_multiply_add(sum, {halves, halves, halves, halves}, halves, halves + i % independent_sums);
      } else {
        INANDOUT_UNROLL
        for (int j = 0; j < 4; ++j)
          sum[j] = fmaf(sum[j], factor, static_cast<float>(1 + 4 * (i % independent_sums) + j));
      }
    }
  }
  float total = 0;
  for (const auto& sum : sums) total += sum[0] + sum[1] + sum[2] + sum[3];
  out[thread_index()] = total;
}

/// The best rate of `work(size)`, with the size doubled until a run is long enough to time.
template <class Work>
double size_per_second(Work work) {
  double best = 0;
  double seconds = 0;
  for (int size = 1; seconds < 0.05 && size < 1 << 20; size *= 2) {
    const auto start = std::chrono::steady_clock::now();
    work(size);
    check(cudaDeviceSynchronize(), "measuring the GPU");
    // The first run also loads the kernel.
    seconds = size == 1 ? 0 : std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (seconds > 0) best = std::max(best, size / seconds);
  }
  return best;
}

}  // namespace
}  // namespace cuda

Ceilings measure_cuda_ceilings(int device) {
  using namespace cuda;
  const GpuScope scope(device);
  const Grid grid{static_cast<std::size_t>(device_attribute(cudaDevAttrMultiProcessorCount)) * 2048,
                  block_size};
  DeviceArray<float> out(grid.padded_threads());
  const double products = static_cast<double>(grid.threads) * unrolled * independent_sums;
  Ceilings ceilings;
  ceilings.arithmetic = products * 8 * size_per_second([&](int rounds) {
                          launch_kernel(kernel_multiply_add<false>, grid, rounds, out.data());
                        });
  ceilings.tensor = products * (2.0 * 16 * 8 * 16 / warp_size) * size_per_second([&](int rounds) {
                      launch_kernel(kernel_multiply_add<true>, grid, rounds, out.data());
                    });

  const std::size_t bytes = std::min(std::size_t{1} << 30, free_bytes() / 16);
  DeviceArray<char> memory(2 * bytes);
  ceilings.memory =
      2.0 * static_cast<double>(bytes) * size_per_second([&](int copies) {
        for (int i = 0; i < copies; ++i)
          check(cudaMemcpyAsync(memory.data(), memory.data() + bytes, bytes, cudaMemcpyDeviceToDevice),
                "measuring the GPU");
      });
  return ceilings;
}

}  // namespace inandout
