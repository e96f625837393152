#include "host/run/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/diagnostics/features.hpp"
#include "inandout/error.hpp"
#include "kernels/batch.hpp"

namespace inandout {

void check_feasible(const Polytope& polytope, const Frame& frame, std::span<const double> rows) {
  std::vector<double> sizes(frame.variables());
  for (int j = 0; j < frame.variables(); ++j) sizes[j] = std::abs(frame.shift[j]) + spread_of(frame, j);
  for (const double* row = rows.data(); row != rows.data() + rows.size(); row += sizes.size())
    for (const Constraint& constraint : polytope.constraints) {
      double value = 0;
      double size = 0;
      for (const auto& [j, coefficient] : constraint.terms) {
        value += coefficient * row[j];
        size += std::abs(coefficient) * std::max({sizes[j], std::abs(row[j]), sizes[j] < 1e-12 ? 1.0 : 0.0});
      }
      const double excess = std::max(value - constraint.upper, constraint.lower - value);
      if (!(excess <= 1e-9 * (size + std::abs(value))))
        throw Error(
            fmt::format("a sample misses {} by {:.3g}: the body is too ill-conditioned for double precision",
                        constraint.name, excess));
    }
}

void repeat_point(const Frame& frame, std::int64_t rows, Sink& sink, const Progress& progress) {
  std::vector<double> block;
  const std::int64_t block_rows =
      std::min(rows, 1 + values_per_block(false) / std::max(frame.variables(), 1));
  for (std::int64_t row = 0; row < block_rows; ++row)
    block.insert(block.end(), frame.shift.begin(), frame.shift.end());
  for (std::int64_t done = 0; done < rows; done += block_rows) {
    progress.poll("sampling", static_cast<double>(done) / static_cast<double>(rows));
    sink.write(std::span(block).first(std::min(block_rows, rows - done) * frame.variables()));
  }
}

}  // namespace inandout
