#pragma once

#include "kernels/certified.hpp"

namespace inandout::cpu {

/// Certified chains that a kernel runs together, and the width of a panel of doubles.
inline constexpr int double_lanes = 8;

/// The polytope rows . z <= 1, unless `contains` is set.
struct CertifiedBody {
  std::span<const double> rows;
  BatchMembership contains;
};

/// The single-threaded double-precision kernels of one instruction set.
struct DoubleKernels {
  /// Moves the chains from `first` on, one in each lane.
  void (*walk)(const CertifiedLaunch& launch, const CertifiedBody& body, int first, int ticks);
  /// The number of the range's first hit, or its `end`.
  std::uint32_t (*search)(const CertifiedLaunch& launch, const CertifiedBody& body, const TrialRange& range);
  /// out (count x width) = shift + points (count x depth) times the panels. `shift` fills whole panels.
  void (*map)(const double* points, int count, int depth, const double* panels, const double* shift,
              int width, double* out);
  /// The two normals that each of `double_lanes` words makes: all the first ones, then all the second.
  void (*normals)(const std::uint64_t* words, double* out);
};

/// The best that this processor runs.
DoubleKernels double_kernels();

}  // namespace inandout::cpu
