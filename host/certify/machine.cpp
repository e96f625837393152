#include "host/certify/machine.hpp"

#include <algorithm>

#include "kernels/launch_policy.hpp"

namespace inandout::certify {

double Machine::seconds_for(std::int64_t rows, double operations_per_row) const {
  if (rows == 0) return 0;
  return static_cast<double>(std::max<std::int64_t>(rows, lanes)) * operations_per_row /
         operations_per_second;
}

ChainJob Machine::job_for(std::int64_t rows_left, double operations_per_trial) const {
  const double trials = round_seconds * operations_per_second / operations_per_trial;
  return {.rows = static_cast<int>(std::min<std::int64_t>(block_rows, rows_left)),
          .trials_per_round = trials,
          .most_ticks = static_cast<int>(std::clamp(trials / lanes, 1.0, 4096.0))};
}

Machine cpu_machine(int threads) {
  // Of the benchmark's processor, in double precision.
  constexpr double core_rate = 4e10;
  return {core_rate * threads, double_lanes * threads, std::max(1024, 64 * threads), 0.1};
}

Machine gpu_machine(std::span<const Card> cards) {
  const Card slowest = std::ranges::min(cards, {}, &Card::double_rate);
  const auto count = static_cast<int>(cards.size());
  const int lanes = count * slowest.double_lanes();
  return {count * slowest.double_rate(), lanes, 2 * lanes, kernel_seconds / search_share};
}

}  // namespace inandout::certify
