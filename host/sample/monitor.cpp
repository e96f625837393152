#include "host/sample/monitor.hpp"

#include <algorithm>
#include <cmath>

#include "host/diagnostics/features.hpp"
#include "host/diagnostics/judge.hpp"
#include "host/diagnostics/slow_directions.hpp"

namespace inandout {
namespace {

constexpr std::size_t max_watched_variables = 1 << 14;
constexpr std::int64_t max_kept_values = 1 << 24;
/// With fewer, chance alone could take R-hat past `max_rhat`.
constexpr std::size_t least_points_for_rhat = 1900;
/// In a variable's spreads. A chain that stays put still gives rows that differ by their dither.
constexpr double least_move = 128 * dither_reach;

}  // namespace

Monitor::Monitor(const Frame& frame, int chains, std::int64_t expected_rows, double mixing_draws,
                 std::span<const double> slow_directions)
    : width_(frame.variables()),
      chains_(chains),
      variables_(free_variables(frame, max_watched_variables)),
      slow_directions_(slow_directions.begin(), slow_directions.end()),
      max_repeats_(static_cast<std::int64_t>(16 * std::max(mixing_draws, 1.0))),
      last_values_(chains, std::nan("")),
      repeats_(chains),
      stuck_(chains) {
  for (const int variable : variables_) {
    shifts_.push_back(frame.shift[variable]);
    scales_.push_back(1 / spread_of(frame, variable));
  }
  const auto features = static_cast<std::int64_t>(variables_.size());
  const std::int64_t points = std::min(std::clamp<std::int64_t>(expected_rows / 32, 8192, 65536),
                                       std::max<std::int64_t>(max_kept_values / features, 1024));
  const std::int64_t draws = std::max<std::int64_t>(expected_rows / chains, 1);
  // Rows that are nearly repeats tell no more than a few of them do.
  stride_ = expected_rows <= points ? 1
                                    : std::clamp<std::int64_t>(static_cast<std::int64_t>(mixing_draws / 4), 1,
                                                               std::max<std::int64_t>(draws / 64, 1));
  std::int64_t watched =
      std::min<std::int64_t>(chains, points / std::min<std::int64_t>(draws / stride_, 256));
  if (watched < chains && watched > superchains) watched -= watched % superchains;
  max_kept_draws_ = static_cast<int>(points / watched);
  trace_ = {static_cast<int>(watched), static_cast<int>(features), {}};
  trace_.values.reserve(std::min(points, expected_rows) * features);
  points_ = {trace_.chains, sketched_dimension(frame.dimension), {}};
  points_.values.reserve(std::min(points, expected_rows) * points_.features);
}

/// Whether to keep the draw that starts at this row, where `rows` are left from it on.
bool Monitor::is_wanted(const Trace& kept, std::int64_t first_row, std::int64_t rows) const {
  return first_row / chains_ % stride_ == 0 && kept.draws() < max_kept_draws_ && rows >= kept.chains;
}

void Monitor::add_record(const Batch& batch, std::int64_t rows) {
  for (std::int64_t first = 0; first < rows && points_.draws() < max_kept_draws_; first += chains_) {
    if (!is_wanted(points_, rows_ + first, rows - first)) continue;
    add_sketches(points_, batch.read_draw(points_.chains, static_cast<int>(first / chains_)),
                 batch.dimension());
  }
}

void Monitor::add(std::span<const double> rows) {
  for (std::size_t first = 0; first < rows.size(); first += chains_ * width_) {
    const std::size_t count = std::min<std::size_t>(chains_, (rows.size() - first) / width_);
    if (is_wanted(trace_, rows_, static_cast<std::int64_t>(count))) keep(&rows[first]);
    count_repeats(&rows[first], count);
    rows_ += static_cast<std::int64_t>(count);
  }
}

void Monitor::keep(const double* draw) {
  const std::size_t start = trace_.values.size();
  trace_.values.resize(start + trace_.chains * variables_.size());
  float* kept = &trace_.values[start];
  for (int chain = 0; chain < trace_.chains; ++chain, draw += width_)
    for (std::size_t f = 0; f < variables_.size(); ++f)
      *kept++ = static_cast<float>((draw[variables_[f]] - shifts_[f]) * scales_[f]);
}

void Monitor::count_repeats(const double* draw, std::size_t chains) {
  for (std::size_t chain = 0; chain < chains; ++chain) {
    const double value = draw[chain * width_ + variables_.front()];
    repeats_[chain] =
        std::abs(value - last_values_[chain]) * scales_.front() < least_move ? repeats_[chain] + 1 : 0;
    last_values_[chain] = value;
    if (repeats_[chain] < max_repeats_) continue;
    stuck_[chain] = 1;
    stuck_rows_ += repeats_[chain] == max_repeats_ ? max_repeats_ : 1;
  }
}

Monitor::Summary Monitor::summary() const {
  const auto rows = static_cast<double>(rows_);
  Summary summary{rows, std::nan(""), static_cast<int>(std::ranges::count(stuck_, 1)),
                  static_cast<double>(stuck_rows_) / std::max(rows, 1.0)};
  if (trace_.values.empty()) return summary;

  RowVerdict verdict = judge_rows(trace_);
  if (points_.draws() > 1) {
    const RowVerdict found = judge_rows(SlowDirections(points_.features, slow_directions_).search(points_));
    verdict = {std::min(verdict.ess_share, found.ess_share), std::max(verdict.rhat, found.rhat)};
  }
  summary.ess = verdict.ess_share * rows / static_cast<double>(stride_);
  if (trace_.points() >= least_points_for_rhat) summary.rhat = verdict.rhat;
  return summary;
}

void Monitor::transfer(Archive& archive) {
  archive(trace_.values, rows_, last_values_, repeats_, stuck_, stuck_rows_, points_.values,
          slow_directions_);
}

}  // namespace inandout
