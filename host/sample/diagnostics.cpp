#include "host/sample/diagnostics.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace inandout {
namespace {

double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double variance_of(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum / static_cast<double>(values.size() - 1);
}

struct ChainMoments {
  std::vector<double> means;
  std::vector<double> variances;

  explicit ChainMoments(const Series& series) {
    for (int chain = 0; chain < series.chains; ++chain) {
      means.push_back(mean_of(series.chain(chain)));
      variances.push_back(variance_of(series.chain(chain)));
    }
  }
};

Series split_in_halves(const Series& series) {
  Series halves{2 * series.chains, series.draws / 2, {}};
  halves.values.reserve(series.values.size());
  for (int chain = 0; chain < series.chains; ++chain)
    for (const auto half : {series.chain(chain).first(halves.draws), series.chain(chain).last(halves.draws)})
      halves.values.insert(halves.values.end(), half.begin(), half.end());
  return halves;
}

/// Replaces each value by the normal score of its rank; ties share their mean rank.
Series rank_normalised(Series series) {
  const std::size_t count = series.values.size();
  std::vector<hwy::K64V64> order(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &series.values[i], sizeof bits);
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
    for (std::size_t i = first; i < end; ++i) series.values[order[i].value] = value;
  }
  return series;
}

Series folded_about_median(Series series) {
  std::vector<double> sorted = series.values;
  hwy::VQSort(sorted.data(), sorted.size(), hwy::SortAscending());
  const double median = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
  for (double& value : series.values) value = std::abs(value - median);
  return series;
}

double plain_rhat(const Series& series) {
  const ChainMoments moments(series);
  const double between = variance_of(moments.means);
  if (between == 0) return 1;
  return std::sqrt(between / mean_of(moments.variances) + (series.draws - 1.0) / series.draws);
}

/// Sums autocorrelations in pairs while the pairs stay positive, and keeps them falling (Geyer 1992).
double geyer_ess(Series series) {
  const int n = series.draws;
  const auto count = static_cast<double>(series.values.size());
  const ChainMoments moments(series);
  const double within = mean_of(moments.variances);
  const double total = within * (n - 1) / n + variance_of(moments.means);
  if (total == 0) return count;
  for (std::size_t i = 0; i < series.values.size(); ++i) series.values[i] -= moments.means[i / n];
  const auto correlation = [&](int lag) {
    double sum = 0;
    for (int chain = 0; chain < series.chains; ++chain) {
      const auto values = series.chain(chain);
      sum += std::transform_reduce(values.begin() + lag, values.end(), values.begin(), 0.0);
    }
    return 1 - (within - sum / count) / total;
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
  const Series halves = split_in_halves(series);
  const Series bulk = rank_normalised(halves);
  return {geyer_ess(bulk),
          std::max(plain_rhat(bulk), plain_rhat(rank_normalised(folded_about_median(halves))))};
}

double nested_rhat(const Series& series, int superchains) {
  superchains = std::min(superchains, series.chains);
  const ChainMoments moments(series);
  std::vector<double> means;
  double within = 0;
  for (int superchain = 0; superchain < superchains; ++superchain) {
    std::vector<double> member_means;
    double member_variance = 0;
    for (int chain = superchain; chain < series.chains; chain += superchains) {
      member_means.push_back(moments.means[chain]);
      member_variance += moments.variances[chain];
    }
    means.push_back(mean_of(member_means));
    within += (variance_of(member_means) + member_variance / static_cast<double>(member_means.size())) /
              superchains;
  }
  const double between = variance_of(means);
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
