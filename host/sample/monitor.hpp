#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/diagnostics/trace.hpp"
#include "host/prepare/prepared.hpp"
#include "kernels/archive.hpp"
#include "kernels/batch.hpp"

namespace inandout {

/// Diagnoses the rows as they stream by, in memory that does not grow with their number.
class Monitor {
 public:
  /// `mixing_draws` is how many draws a chain takes to forget a row, and `slow_directions` are warm-up's.
  Monitor(const Frame& frame, int chains, std::int64_t expected_rows, double mixing_draws,
          std::span<const double> slow_directions = {});

  /// Looks at the batch's record, which holds the next `rows` rows as the walk sees them. Slow directions are
  /// sought there, as the user's variables can be nearly dependent.
  void add_record(const Batch& batch, std::int64_t rows);

  /// Whole draws, but for the very last.
  void add(std::span<const double> rows);

  struct Summary {
    double ess;
    double rhat;  ///< NaN where the rows are too few for one
    int stuck_chains;
    double stuck_share;  ///< of the rows, that stuck chains repeated
  };
  Summary summary() const;

  void transfer(Archive& archive);

 private:
  bool is_wanted(const Trace& kept, std::int64_t first_row, std::int64_t rows) const;
  void keep(const double* draw);
  void count_repeats(const double* draw, std::size_t chains);

  std::size_t width_;
  int chains_;
  std::vector<int> variables_;
  std::vector<double> shifts_, scales_;
  std::int64_t stride_;
  int max_kept_draws_;
  Trace trace_;   ///< of the variables
  Trace points_;  ///< in the walk's frame
  std::vector<double> slow_directions_;
  std::int64_t rows_ = 0;

  std::int64_t max_repeats_;
  std::vector<double> last_values_;
  std::vector<std::int64_t> repeats_;
  std::vector<std::uint8_t> stuck_;
  std::int64_t stuck_rows_ = 0;
};

}  // namespace inandout
