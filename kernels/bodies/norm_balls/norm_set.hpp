// The membership test of norm balls, and of their intersections with each other and a polytope.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "inandout/point.hpp"
#include "kernels/bodies/membership/membership.hpp"

namespace inandout {

/// A run of affine functions, whose values must have a p-norm of at most 1.
struct NormBlock {
  static constexpr double facets = 0;  ///< as p: each value must be at most 1, and may be as low as it likes

  int rows;
  double p;
};

/// `value(row)` counts through the rows of all the blocks.
template <class Value>
INANDOUT_HOST_DEVICE bool within_blocks(const NormBlock* blocks, int count, Value value) {
  for (int block = 0, row = 0; block < count; ++block) {
    const double p = blocks[block].p;
    double sum = 0;
    for (const int end = row + blocks[block].rows; row < end; ++row) {
      const double size = p == NormBlock::facets ? value(row) : std::abs(value(row));
      if (!(size <= 1)) return false;
      if (p != NormBlock::facets && !std::isinf(p))
        sum += p == 1 ? size : p == 2 ? size * size : std::pow(size, p);
    }
    if (sum > 1) return false;
  }
  return true;
}

/// The points w whose values offsets + matrix w are within the blocks.
struct NormSet {
  int dimension = 0;
  std::vector<NormBlock> blocks;
  std::vector<double> matrix, offsets;
};

/// Null in a build without CUDA.
std::shared_ptr<const GpuMembership> norm_set_on_gpu(const NormSet& set);

}  // namespace inandout
