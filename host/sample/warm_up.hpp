#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/prepare/prepared.hpp"
#include "kernels/batch.hpp"

namespace inandout {

struct Mixing {
  double steps = 1;  ///< between rows that are close to independent
  double rhat = 1;
  std::vector<double> slow_directions;  ///< see `SlowDirections::slowest`
};

struct WarmUp {
  bool uniform = false;         ///< so that gauge^d must be U(0,1)
  Rows suspects;                ///< see `Features`; the likeliest come first
  double max_steps = infinity;  ///< between rows; chains that need more do not converge
  /// Ends a window once it spans as many mixing times as any that passes. The thinning then comes out about a
  /// tenth larger, so this suits a job of few rows.
  bool hurried = false;
};

/// Runs windows of growing length until one shows that the chains agree and have stopped drifting.
/// Throws `NotConverged` once it is plain that none will.
/// Returns nothing, instead, where `max_steps` is finite.
std::optional<Mixing> warm_up(Batch& batch, const Frame& frame, const WarmUp& plan);

}  // namespace inandout
