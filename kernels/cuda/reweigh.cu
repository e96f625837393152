#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/walker.hpp"

namespace inandout::cuda {
namespace {

constexpr int block_size = 128;
constexpr int panel_width = DeviceMemory::panel_width<double>;

INANDOUT_FN double warp_gauge(const MapTables& map, const float* point) {
  double gauge = 0;
  for (std::size_t facet = threadIdx.x % warp_size; facet < static_cast<std::size_t>(map.facets);
       facet += warp_size) {
    const double* row =
        map.facet_panels + facet / panel_width * panel_width * map.dimension + facet % panel_width;
    double height = 0;
    for (int j = 0; j < map.dimension; ++j) height += row[j * panel_width] * point[j];
    gauge = fmax(gauge, height);
  }
  for (int gap = 1; gap < warp_size; gap *= 2) gauge = fmax(gauge, __shfl_xor_sync(whole_warp, gauge, gap));
  return gauge;
}

/// A chain has a warp where its gauge is needed, and otherwise a thread.
__global__ __launch_bounds__(block_size, 2) void kernel_reweigh(const Transition step, const MapTables map,
                                                                float* points, int chains,
                                                                int threads_per_chain, double* log_weights) {
  const std::size_t chain = thread_index() / threads_per_chain;
  if (chain >= static_cast<std::size_t>(chains)) return;
  float* point = points + chain * map.dimension;
  const double gauge = threads_per_chain > 1 ? warp_gauge(map, point) : 0;
  if (threadIdx.x % threads_per_chain == 0) log_weights[chain] += reweigh(step, point, map.dimension, gauge);
}

}  // namespace

void launch_reweigh(const Transition& step, const MapTables& map, float* points, int chains,
                    double* log_weights) {
  const int threads_per_chain = step.schedule == Schedule::balls ? warp_size : 1;
  launch_kernel(kernel_reweigh, {static_cast<std::size_t>(chains) * threads_per_chain, block_size}, step, map,
                points, chains, threads_per_chain, log_weights);
}

}  // namespace inandout::cuda
