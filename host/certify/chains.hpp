#pragma once

#include <vector>

#include "inandout/certify.hpp"
#include "kernels/archive.hpp"
#include "kernels/walks/certified/walker.hpp"

namespace inandout::certify {

/// The ends of some chains.
struct Ends {
  std::vector<double> points;  ///< chains x dimension, in the rounded body
  std::uint64_t queries = 0;
  std::uint64_t failures = 0;
  std::int64_t rounds = 0;  ///< of walking and searching
};

/// A round's search may take this many times the work of its walk.
inline constexpr int search_share = 4;

struct ChainJob {
  std::uint64_t seed = 0;
  std::int64_t first_row = 0;
  int rows = 0;
  /// The work in one round. It changes the time taken, but never a row.
  double trials_per_round = 0;
  int most_ticks = 0;  ///< for one chain in one round
};

/// Runs one chain for each row through the whole plan.
///
/// The trials of a step have a tail so heavy that the longest step of a run can be a good part of all its
/// work. So between rounds the whole device looks for the first hit of every chain that is in a long step,
/// and the chain skips the misses before it. That is the very trial it would have reached alone.
class Chains {
 public:
  Chains(CertifiedWalker& walker, const Certificate& plan, const ChainJob& job);

  bool done() const { return live_.empty(); }
  void run_round();
  /// Counts a chain that is under way by its share of the steps.
  double rows_done() const;
  const Ends& ends() const { return ends_; }
  /// Saves or loads the chains. Those loaded take the place of the job's, whatever their number.
  void transfer(Archive& archive);

 private:
  void skip_misses(int long_step);
  void retire();

  CertifiedWalker& walker_;
  ChainJob job_;
  std::vector<PhaseRule<double>> rules_;
  std::size_t width_;
  double outer_radius_;
  std::vector<double> centres_;
  std::vector<ChainProgress<double>> live_;
  std::vector<double> steps_through_;  ///< to the end of each phase
  double all_steps_ = 0;
  CertifiedLaunch launch_;
  Ends ends_;
};

}  // namespace inandout::certify
