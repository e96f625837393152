#include "host/diagnostics/judge.hpp"

#include <algorithm>

#include "host/diagnostics/slow_directions.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

constexpr int least_draws_for_bulk_ess = 16;
/// Split R-hat exceeds 1 by about 1 / draws even in converged chains. Nested R-hat serves shorter ones.
constexpr int least_draws_for_split_rhat = 64;
constexpr int screened_lags = 6;
/// Ranking costs far more than the screening that picks these.
constexpr int examined_features = 8;

/// The least of many noisy estimates is too low, the more so the fewer the points, which would flatter a fast
/// sampler beside a slow one. So each half of the chains names its slowest feature, and the other half
/// measures it.
double fair_ess_share(const Trace& trace) {
  if (trace.chains == 1) return fair_ess_share(trace.cut_in_two());
  const Trace halves[] = {trace.alternate_chains(0), trace.alternate_chains(1)};
  double time = 0;
  for (const int picker : {0, 1}) {
    const int slowest = Autocorrelations(halves[picker], screened_lags).slowest_features(1).front();
    const Trace& measured = halves[1 - picker];
    const Trace one{measured.chains, 1, prepare::to_vector<float>(measured.table().row(slowest))};
    time += 0.5 / judge_rows(one, true).ess_share;
  }
  return 1 / time;
}

}  // namespace

RowVerdict judge_rows(const Trace& trace, bool as_if_long) {
  const bool ranked = trace.draws() >= least_draws_for_bulk_ess;
  const Autocorrelations correlations(trace, ranked ? screened_lags : least_draws_for_bulk_ess);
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
  if (trace.chains == 1) return least_ess_share(trace.cut_in_two());
  return std::min({1.0, fair_ess_share(with_distances(trace)),
                   fair_ess_share(SlowDirections(trace.features).search(trace))});
}

}  // namespace inandout
