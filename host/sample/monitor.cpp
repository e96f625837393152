#include "host/sample/monitor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/sample/features.hpp"
#include "host/sample/window.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout {
namespace {

constexpr std::int64_t max_kept_values = 1 << 24;
constexpr int least_long_chain = 16;
/// Ranking costs far more than the screening that picks these.
constexpr std::size_t examined_variables = 8;

}  // namespace

Monitor::Monitor(const Frame& frame, int chains, std::int64_t expected_rows, double mixing_draws)
    : width_(frame.variables()),
      chains_(chains),
      variables_(free_variables(frame, max_variables)),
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
}

void Monitor::add(std::span<const double> rows) {
  for (std::size_t first = 0; first < rows.size(); first += chains_ * width_) {
    const std::size_t count = std::min<std::size_t>(chains_, (rows.size() - first) / width_);
    const bool is_due = rows_ / chains_ % stride_ == 0 && trace_.draws() < max_kept_draws_;
    if (is_due && count >= static_cast<std::size_t>(trace_.chains)) keep(&rows[first]);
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
    repeats_[chain] = value == last_values_[chain] ? repeats_[chain] + 1 : 0;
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

  const bool long_chains = trace_.draws() >= least_long_chain;
  const Autocorrelations correlations(trace_, long_chains ? 6 : least_long_chain);
  std::vector<std::pair<double, int>> slowest;
  for (int f = 0; f < trace_.features; ++f) slowest.emplace_back(correlations.time(f, 1, trace_.draws()), f);
  std::ranges::sort(slowest, std::greater());
  slowest.resize(std::min(slowest.size(), examined_variables));

  const auto points = static_cast<double>(trace_.points());
  // Nested R-hat has a floor that falls with the size of a superchain.
  const bool can_nest = trace_.chains >= least_nested_chains && points >= 1000;
  std::vector<RankDiagnostics> results(slowest.size());
  parallel_for(slowest.size(), [&](std::size_t i) {
    const Series series = trace_.series(slowest[i].second);
    results[i] = long_chains ? rank_diagnostics(series)
                             : RankDiagnostics{points / slowest[i].first,
                                               can_nest ? nested_rhat(series, superchains) : std::nan("")};
  });
  summary.ess = std::ranges::min(results, {}, &RankDiagnostics::ess).ess * rows /
                (points * static_cast<double>(stride_));
  summary.rhat = std::ranges::max(results, {}, &RankDiagnostics::rhat).rhat;
  return summary;
}

}  // namespace inandout
