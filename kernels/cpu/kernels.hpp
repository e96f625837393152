#pragma once

#include <cstdint>

#include "kernels/cpu/map_back.hpp"
#include "kernels/launch.hpp"

namespace inandout::cpu {

/// Chains that a kernel runs together; also the width of its panels of floats. Panels of doubles are half
/// that.
inline constexpr int group_size = 16;
/// The most points in one call of `map_back`.
inline constexpr int map_block = 48;

/// The single-threaded kernels of one instruction set that belong to no walk.
struct Kernels {
  const char* instruction_set;
  /// out (count x stride) = rows (count x depth, `row_stride` apart) times panels (depth x stride).
  void (*multiply)(const float* rows, int count, int row_stride, const float* panels, int depth, int stride,
                   float* out);
  void (*map_points)(const PointMap& map, const double* points, int count, double* rows);
  void (*map_back)(const MapBack& map, const float* record, const Dither& dither, std::size_t first,
                   int count, double* rows);
  /// One block of words, and the normals made from it, for each chain of the first group: word by word.
  void (*random_block)(const Stream& stream, std::uint64_t position, std::uint32_t block,
                       std::uint32_t* words, float* normals);
};

/// The best that this processor runs.
Kernels kernels();

}  // namespace inandout::cpu
