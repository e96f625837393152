// Judges finished rows: those of a run, and those of the benchmarks.
#pragma once

#include "host/diagnostics/trace.hpp"

namespace inandout {

/// The worst over the features of a trace.
struct RowVerdict {
  double ess_share;  ///< effective samples for each point
  double rhat;
};

/// A short chain loses less to its correlations than a long one. With `as_if_long`, it is not credited with
/// that.
RowVerdict judge_rows(const Trace& trace, bool as_if_long = false);

/// Effective samples for each point of a long run, at most 1: the least over the features, the slowest linear
/// functions of them that a search finds, and the distances of all these from their means.
double least_ess_share(const Trace& trace);

}  // namespace inandout
