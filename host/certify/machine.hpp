// How fast a device runs certified chains, and how much work it is handed at a time. No row depends on
// either.
#pragma once

#include <span>

#include "host/certify/chains.hpp"
#include "kernels/card.hpp"

namespace inandout::certify {

/// Speeds are nominal, in the units of `WalkCost`.
struct Machine {
  double operations_per_second = 0;
  int lanes = 0;  ///< fewer chains than this take no less time
  int block_rows = 0;
  double round_seconds = 0;  ///< of walking

  double seconds_for(std::int64_t rows, double operations_per_row) const;
  /// The next block of rows, without its seed and its first row.
  ChainJob job_for(std::int64_t rows_left, double operations_per_trial) const;
};

inline constexpr double day = 86400;
/// In the unit that suits it, from seconds to days.
std::string describe_time(double seconds);

Machine cpu_machine(int threads);
/// The cards get equal shares, so the slowest sets the pace.
Machine gpu_machine(std::span<const Card> cards);

}  // namespace inandout::certify
