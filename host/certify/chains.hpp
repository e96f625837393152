#pragma once

#include <functional>
#include <vector>

#include "inandout/certify.hpp"
#include "kernels/certified.hpp"

namespace inandout::certify {

/// The ends of some chains.
struct Ends {
  std::vector<double> points;  ///< chains x dimension, in the rounded body
  std::uint64_t queries = 0;
  std::uint64_t failures = 0;
  std::int64_t rounds = 0;  ///< of walking and searching
};

struct ChainJob {
  std::uint64_t seed = 0;
  std::int64_t first_row = 0;
  int rows = 0;
  /// The work between two polls. It changes the time taken, but never a row.
  double trials_per_round = 0;
  int most_ticks = 0;  ///< for one chain in one round
  /// Told the share of the steps that is done. It may throw.
  std::function<void(double)> poll;
};

/// Runs one chain for each row through the whole plan.
///
/// The trials of a step have a tail so heavy that the longest step of a run can be a good part of all its
/// work. So between rounds the whole device looks for the first hit of every chain that is in a long step,
/// and the chain skips the misses before it. That is the very trial it would have reached alone.
Ends run_chains(CertifiedWalker& walker, const Certificate& plan, const ChainJob& job);

}  // namespace inandout::certify
