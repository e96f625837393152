#pragma once

#include <span>
#include <vector>

#include "host/diagnostics/trace.hpp"

namespace inandout {

/// The most pairs that `find_canonical_pairs` starts from, and the most that it returns.
inline constexpr int pairs_per_search = 4;

/// Finds pairs (u, v) of linear functions such that u of a chain's point best predicts v of its next ones. In
/// a reversible walk they agree; otherwise they may span a plane in which a slow wave turns. Pairs are stored
/// one after another, u and then v. There are none where nothing varies.
std::vector<double> find_canonical_pairs(Trace points, std::span<const double> guesses);

/// The trace of up to twice that many pairs.
Trace project(const Trace& points, std::span<const double> pairs);

}  // namespace inandout
