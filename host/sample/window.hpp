// Judges one window of warm-up from its trace alone.
#pragma once

#include <string>

#include "host/sample/trace.hpp"

namespace inandout {

/// Chain i shares its start with every chain equal to it modulo this.
inline constexpr int superchains = 16;

/// Below this many chains, superchains are too small to compare.
inline constexpr int least_nested_chains = 2 * superchains;

struct WindowVerdict {
  /// How many of the window's spacings must lie between rows for them to be close to independent.
  /// Past `max_trusted_stride` it is only a guess at how much longer the next window should be.
  double stride = 0;
  double rhat = 1;
  std::string fault;  ///< empty where the window shows convergence
};

inline constexpr int max_trusted_stride = 3;

/// With `uniform`, the trace's last feature must be U(0,1).
WindowVerdict judge_window(const Trace& trace, bool uniform);

}  // namespace inandout
