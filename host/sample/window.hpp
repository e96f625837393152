// Judges one window of warm-up from its trace alone.
#pragma once

#include <string>

#include "host/diagnostics/trace.hpp"

namespace inandout {

/// Fewer chains than this keep their own starts, and each is a superchain.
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

/// Whether, in the window's second half, chains that shared a start are still more alike than others, summed
/// over all the features. Many slow directions add up in this, however few the points and whether or not they
/// turn.
bool remember_their_starts(const Trace& trace);

/// For two sets of features of one window.
WindowVerdict worse_of(const WindowVerdict& first, const WindowVerdict& second);

}  // namespace inandout
