// From the walks' frame to the user's variables, in double precision.
#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/walker.hpp"

namespace inandout::cuda {
namespace {

// A warp multiplies its points by a panel, with two of the panel's rows in each lane.
constexpr int block_size = 128;
constexpr int points_per_warp = 8;
constexpr int panel_width = DeviceMemory::panel_width<double>;
static_assert(panel_width == 2 * warp_size);

using Staging = double[warp_size][points_per_warp + 2];  // padded against bank conflicts

/// A warp's share of the record.
struct WarpPoints {
  const float* values;
  int count;
  int dimension;
  bool inward;
  std::uint32_t number;  ///< for the dither; lane p holds that of point p

  /// Every lane must call this.
  INANDOUT_FN double widened(int p, int j) const {
    const std::uint32_t first = __shfl_sync(whole_warp, number, p);
    if (p >= count || j >= dimension) return 0;
    const float value = values[p * dimension + j];
    return inward ? value * inward_factor(first) : dithered(value, first + j);
  }
};

INANDOUT_FN void warp_multiply(const WarpPoints& points, const double* panel, Staging& staged,
                               double2 (&sums)[points_per_warp]) {
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const int dimension = points.dimension;
  for (double2& sum : sums) sum = {0, 0};
  for (int start = 0; start < dimension; start += warp_size) {
    const int depth = min(warp_size, dimension - start);
    __syncwarp();
    INANDOUT_UNROLL
    for (int p = 0; p < points_per_warp; ++p) staged[lane][p] = points.widened(p, start + lane);
    __syncwarp();
#pragma unroll 4
    for (int j = 0; j < depth; ++j) {
      const double2 column = __ldg(reinterpret_cast<const double2*>(panel) + (start + j) * warp_size + lane);
      INANDOUT_UNROLL
      for (int p = 0; p < points_per_warp; ++p) {
        sums[p].x = fma(column.x, staged[j][p], sums[p].x);
        sums[p].y = fma(column.y, staged[j][p], sums[p].y);
      }
    }
  }
}

__global__ __launch_bounds__(block_size) void kernel_map_back(const MapTables map, const float* all_points,
                                                              const Dither dither, std::size_t begin,
                                                              std::size_t end, double* rows) {
  __shared__ alignas(16) Staging staging[block_size / warp_size];
  const std::size_t first_point = begin + thread_index() / warp_size * points_per_warp;
  if (first_point >= end) return;
  const int count = static_cast<int>(min(end - first_point, static_cast<std::size_t>(points_per_warp)));
  const WarpPoints points{all_points + first_point * map.dimension, count, map.dimension, dither.inward,
                          dither.number_of(first_point + threadIdx.x % warp_size, map.dimension)};
  Staging& staged = staging[threadIdx.x / warp_size];
  double2 sums[points_per_warp];

  double factors[points_per_warp] = {};
  for (std::size_t first = 0; first < static_cast<std::size_t>(map.facets); first += panel_width) {
    warp_multiply(points, map.facet_panels + first * map.dimension, staged, sums);
    INANDOUT_UNROLL
    for (int p = 0; p < points_per_warp; ++p) factors[p] = fmax(factors[p], fmax(sums[p].x, sums[p].y));
  }
  INANDOUT_UNROLL
  for (double& gauge : factors) {
    if (any(gauge > 1))
      for (int gap = 1; gap < warp_size; gap *= 2)
        gauge = fmax(gauge, __shfl_xor_sync(whole_warp, gauge, gap));
    gauge = factor_to_inside(gauge);
  }

  for (std::size_t first = 0; first < static_cast<std::size_t>(map.variables); first += panel_width) {
    warp_multiply(points, map.basis_panels + first * map.dimension, staged, sums);
    INANDOUT_UNROLL
    for (int i = 0; i < 2; ++i) {
      const int j = static_cast<int>(first + 2 * (threadIdx.x % warp_size)) + i;
      INANDOUT_UNROLL
      for (int p = 0; p < points_per_warp; ++p)
        if (p < count && j < map.variables)
          rows[(first_point + p) * map.variables + j] =
              fmin(fmax(fma(factors[p], i == 0 ? sums[p].x : sums[p].y, map.shift[j]), map.lower[j]),
                   map.upper[j]);
    }
  }
}

/// Calls consume(row, product) for each row of a sparse matrix. A thread takes a short row, and a warp a long
/// one.
template <class Coordinate, class Consume>
INANDOUT_FN void block_multiply(const PatternView& pattern, const double* values, int rows,
                                Coordinate coordinate, Consume consume) {
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const auto sum_of = [&](std::size_t first, std::size_t end, int step) {
    double sum = 0;
    for (std::size_t k = first; k < end; k += step) sum = fma(values[k], coordinate(pattern.columns[k]), sum);
    return sum;
  };
  for (int first = static_cast<int>(threadIdx.x) - lane; first < rows; first += block_size) {
    const std::size_t start = pattern.starts[min(first + lane, rows)];
    const std::size_t end = pattern.starts[min(first + lane + 1, rows)];
    const bool is_long = end - start > warp_size;
    double sum = is_long ? 0 : sum_of(start, end, 1);
    for (unsigned left = __ballot_sync(whole_warp, is_long); left != 0; left &= left - 1) {
      const int owner = __ffs(static_cast<int>(left)) - 1;
      double part =
          sum_of(pattern.starts[first + owner] + lane, pattern.starts[first + owner + 1], warp_size);
      for (int gap = 1; gap < warp_size; gap *= 2) part += __shfl_xor_sync(whole_warp, part, gap);
      if (lane == owner) sum = part;
    }
    if (first + lane < rows) consume(first + lane, sum);
  }
}

/// A block maps one point.
__global__ __launch_bounds__(block_size) void kernel_map_back_sparse(const MapTables map, const float* points,
                                                                     const Dither dither, std::size_t begin,
                                                                     double* rows) {
  using Reduce = cub::BlockReduce<double, block_size>;
  __shared__ Reduce::TempStorage space;
  __shared__ double factor;
  const std::size_t point = begin + blockIdx.x;
  const std::uint32_t number = dither.number_of(point, map.dimension);
  const auto coordinate = [&](int j) { return dithered(points[point * map.dimension + j], number + j); };

  double gauge = 0;
  block_multiply(map.facet_pattern, map.facet_panels, map.facets, coordinate,
                 [&](int /*facet*/, double height) { gauge = fmax(gauge, height); });
  gauge = Reduce(space).Reduce(gauge, [](double a, double b) { return fmax(a, b); });
  if (threadIdx.x == 0) factor = factor_to_inside(gauge);
  __syncthreads();
  block_multiply(map.basis_pattern, map.basis_panels, map.variables, coordinate, [&](int j, double offset) {
    rows[point * map.variables + j] =
        fmin(fmax(fma(factor, offset, map.shift[j]), map.lower[j]), map.upper[j]);
  });
}

}  // namespace

void launch_map_back(const MapTables& map, const float* points, const Dither& dither, std::size_t first,
                     std::size_t count, double* rows) {
  if (map.basis_pattern.starts != nullptr)
    return launch_kernel(kernel_map_back_sparse, {count * block_size, block_size}, map, points, dither, first,
                         rows);
  launch_kernel(kernel_map_back, {(count + points_per_warp - 1) / points_per_warp * warp_size, block_size},
                map, points, dither, first, first + count, rows);
}

}  // namespace inandout::cuda
