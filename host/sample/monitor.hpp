#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/prepare/prepared.hpp"
#include "host/sample/trace.hpp"
#include "kernels/archive.hpp"

namespace inandout {

/// Diagnoses the rows as they stream by, in memory that does not grow with their number.
class Monitor {
 public:
  /// `mixing_draws` is how many draws a chain takes to forget a row.
  Monitor(const Frame& frame, int chains, std::int64_t expected_rows, double mixing_draws);

  /// Whole draws, but for the very last.
  void add(std::span<const double> rows);

  struct Summary {
    double ess;
    double rhat;  ///< NaN where the rows are too few for one
    int stuck_chains;
    double stuck_share;  ///< of the rows, that stuck chains repeated
  };
  Summary summary() const;

  void transfer(Archive& archive) {
    archive(trace_.values, rows_, last_values_, repeats_, stuck_, stuck_rows_);
  }

 private:
  void keep(const double* draw);
  void count_repeats(const double* draw, std::size_t chains);

  std::size_t width_;
  int chains_;
  std::vector<int> variables_;
  std::vector<double> shifts_, scales_;
  std::int64_t stride_;
  int max_kept_draws_;
  Trace trace_;
  std::int64_t rows_ = 0;

  std::int64_t max_repeats_;
  std::vector<double> last_values_;
  std::vector<std::int64_t> repeats_;
  std::vector<std::uint8_t> stuck_;
  std::int64_t stuck_rows_ = 0;
};

}  // namespace inandout
