#include "host/diagnostics/estimators.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <Eigen/Core>
#include <bit>
#include <numbers>

namespace inandout {
namespace {

using Eigen::ArrayXd;
/// A chain in each column.
using Draws = Eigen::ArrayXXd;

Draws draws_of(const Series& series) { return Draws::Map(series.values.data(), series.draws, series.chains); }

/// Of each column; 0 for one of a single entry.
ArrayXd variances_of(const Draws& draws) {
  const Draws centred = draws.rowwise() - draws.colwise().mean().eval();
  return centred.square().colwise().sum() / std::max<double>(draws.rows() - 1, 1);
}

double variance_of_means(const Draws& draws) { return variances_of(draws.colwise().mean().transpose())[0]; }

/// Replaces each value by the normal score of its rank; ties share their mean rank.
Draws rank_normalised(Draws draws) {
  const std::size_t count = draws.size();
  std::vector<hwy::K64V64> order(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<std::uint64_t>(draws(i));
    order[i].key = bits >> 63 != 0 ? 0 - bits : bits | std::uint64_t{1} << 63;
    order[i].value = i;
  }
  hwy::VQSort(order.data(), count, hwy::SortAscending());

  // Every variable of a run has the same count, and so the same scores.
  thread_local std::vector<double> scores;
  const auto score = [&](double rank) {
    return normal_quantile((rank + 0.625) / (static_cast<double>(count) + 0.25));
  };
  if (scores.size() != count) {
    scores.resize(count);
    for (std::size_t i = 0; 2 * i < count; ++i)
      scores[count - 1 - i] = -(scores[i] = score(static_cast<double>(i)));
  }
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && order[end].key == order[first].key) ++end;
    const double value = end == first + 1 ? scores[first] : score(static_cast<double>(first + end - 1) / 2);
    for (std::size_t i = first; i < end; ++i) draws(order[i].value) = value;
  }
  return draws;
}

Draws folded_about_median(const Draws& draws) {
  ArrayXd sorted = draws.reshaped();
  hwy::VQSort(sorted.data(), sorted.size(), hwy::SortAscending());
  return (draws - (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2).abs();
}

double plain_rhat(const Draws& draws) {
  const double between = variance_of_means(draws);
  return between == 0 ? 1 : std::sqrt(between / variances_of(draws).mean() + 1 - 1.0 / draws.rows());
}

/// Sums autocorrelations in pairs while the pairs stay positive, and keeps them falling (Geyer 1992).
double geyer_ess(const Draws& draws) {
  const Eigen::Index n = draws.rows();
  const auto count = static_cast<double>(draws.size());
  const double within = variances_of(draws).mean();
  const double total = within * (n - 1) / n + variance_of_means(draws);
  if (total == 0) return count;
  const Draws centred = draws.rowwise() - draws.colwise().mean().eval();
  const auto correlation = [&](int lag) {
    return 1 -
           (within - (centred.topRows(n - lag) * centred.bottomRows(n - lag)).colwise().sum().sum() / count) /
               total;
  };

  double time = -1;
  double even = 1;
  double pair = even + correlation(1);
  double least_pair = pair;
  for (int lag = 2; lag < n - 2 && pair > 0; lag += 2) {
    least_pair = std::min(least_pair, pair);
    time += 2 * least_pair;
    even = correlation(lag);
    pair = even + correlation(lag + 1);
  }
  if (even > 0 || pair >= 0) time += even;
  return count / std::max(time, 1 / std::log10(count));
}

}  // namespace

RankDiagnostics rank_diagnostics(const Series& series) {
  const Draws draws = draws_of(series);
  Draws halves(series.draws / 2, 2 * series.chains);
  halves << draws.topRows(halves.rows()), draws.bottomRows(halves.rows());
  const Draws bulk = rank_normalised(halves);
  return {geyer_ess(bulk),
          std::max(plain_rhat(bulk), plain_rhat(rank_normalised(folded_about_median(halves))))};
}

double nested_rhat(const Series& series, int superchains) {
  superchains = std::min(superchains, series.chains);
  const Draws draws = draws_of(series);
  ArrayXd means(superchains);
  double within = 0;
  for (int superchain = 0; superchain < superchains; ++superchain) {
    const Draws members = draws(Eigen::indexing::all, Eigen::seq(superchain, series.chains - 1, superchains));
    means[superchain] = members.mean();
    within += (variance_of_means(members) + variances_of(members).mean()) / superchains;
  }
  const double between = variances_of(means)[0];
  return between == 0 ? 1 : std::sqrt(1 + between / within);
}

double distance_from_uniform(std::vector<double> values) {
  hwy::VQSort(values.data(), values.size(), hwy::SortAscending());
  const auto count = static_cast<double>(values.size());
  double distance = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    distance = std::max(distance, std::abs(values[i] - (static_cast<double>(i) + 0.5) / count));
  return distance + 0.5 / count;
}

double normal_quantile(double probability) {
  if (probability > 0.5) return -normal_quantile(1 - probability);
  // Halley's method, from a guess with the right tail and median.
  double z = -std::sqrt(-std::numbers::pi / 2 * std::log(4 * probability * (1 - probability)));
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double ratio = (std::erfc(-z / std::numbers::sqrt2) / 2 - probability) *
                         std::sqrt(2 * std::numbers::pi) * std::exp(z * z / 2);
    z -= ratio / (1 + z * ratio / 2);
    if (std::abs(ratio) < 1e-5) break;
  }
  return z;
}

}  // namespace inandout
