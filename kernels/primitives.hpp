// The vectorised routines of the CPU that belong to no walk, and that host code may use too.
#pragma once

#include <cstdint>

#include "kernels/dither.hpp"
#include "kernels/launch.hpp"
#include "kernels/point_map.hpp"

namespace inandout::cpu {

/// Chains that a kernel runs together; also the width of its panels of floats. Panels of doubles are half
/// that.
inline constexpr int group_size = 16;
/// The most points in one call of `map_back`.
inline constexpr int map_block = 48;
/// The points to multiply at once: fewer where each is this wide.
constexpr int points_per_block(int width) { return width > 1 << 15 ? 8 : map_block; }

struct MapBack;

/// Those of one instruction set. Each runs on the calling thread.
struct Primitives {
  const char* instruction_set;
  /// out (count x stride) = rows (count x depth) times panels (depth x stride).
  void (*multiply)(const float* rows, int count, const float* panels, int depth, int stride, float* out);
  /// The same with sparse panels, whose rows make the stride.
  void (*multiply_sparse)(const float* rows, int count, int depth, const SparsePanels<float>& panels,
                          float* out);
  void (*map_points)(const PointMap& map, const double* points, int count, double* rows);
  void (*map_back)(const MapBack& map, const float* record, const Dither& dither, std::size_t first,
                   int count, double* rows);
  /// One block of words, and the normals made from it, for each chain of the first group: word by word.
  void (*random_block)(const Stream& stream, std::uint64_t position, std::uint32_t block,
                       std::uint32_t* words, float* normals);
};

/// The best that this processor runs.
Primitives primitives();

}  // namespace inandout::cpu
