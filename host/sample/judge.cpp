#include "host/sample/judge.hpp"

#include <algorithm>

#include "host/sample/slow_directions.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout {
namespace {

constexpr int least_draws_for_bulk_ess = 16;
/// Split R-hat exceeds 1 by about 1 / draws even in converged chains. Nested R-hat serves shorter ones.
constexpr int least_draws_for_split_rhat = 64;
/// Ranking costs far more than the screening that picks these.
constexpr int examined_features = 8;

}  // namespace

RowVerdict judge_rows(const Trace& trace, bool as_if_long) {
  const bool ranked = trace.draws() >= least_draws_for_bulk_ess;
  const Autocorrelations correlations(trace, ranked ? 6 : least_draws_for_bulk_ess);
  const std::vector<int> slowest = correlations.slowest_features(examined_features);
  std::vector<RankDiagnostics> results(slowest.size());
  const auto points = static_cast<double>(trace.points());
  parallel_for(slowest.size(), [&](std::size_t i) {
    const Series series = trace.series(slowest[i]);
    if (ranked) results[i] = rank_diagnostics(series);
    if (!ranked)
      results[i].ess = points / correlations.time(slowest[i], 1, as_if_long ? 1e18 : trace.draws());
    if (trace.draws() < least_draws_for_split_rhat) results[i].rhat = nested_rhat(series, trace.superchains);
  });
  return {std::ranges::min(results, {}, &RankDiagnostics::ess).ess / points,
          std::ranges::max(results, {}, &RankDiagnostics::rhat).rhat};
}

double least_ess_share(const Trace& trace) {
  return std::min({1.0, judge_rows(with_distances(trace), true).ess_share,
                   judge_rows(SlowDirections(trace.features).search(trace), true).ess_share});
}

}  // namespace inandout
