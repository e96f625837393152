#include "host/sample/window.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inandout {
namespace {

constexpr int lags = 12;
/// Rows for each effective sample. The promise is 2; the rest allows for the estimate's noise.
constexpr double wanted_time = 1.8;
// Converged chains pass each of these with a probability above 1 - 1e-5.
constexpr double max_drift_score = 5.5;
constexpr double max_superchain_excess = 5;
constexpr double max_uniform_score = 2.6;
constexpr double max_memory_score = 6.5;  // Student's t, over the superchains

/// The stride at which an autoregressive chain with this autocorrelation time has the wanted one.
double autoregressive_stride(double time) {
  return std::atanh(1 / wanted_time) / std::atanh(1 / std::max(time, 1.001));
}

double needed_stride(const Autocorrelations& correlations) {
  const double first = correlations.longest_time();
  if (first <= wanted_time) return std::max(autoregressive_stride(first), 0.5);
  double before = first;
  for (int stride = 2; stride <= max_trusted_stride; ++stride) {
    const double time = correlations.longest_time(stride);
    if (time <= wanted_time)
      return stride - std::log((wanted_time - 1) / (time - 0.999)) / std::log((before - 1) / (time - 0.999));
    before = time;
  }
  return std::max(autoregressive_stride(first), max_trusted_stride + 1.0);
}

bool has_stuck_chain(const Trace& trace) {
  const std::size_t last_draw = trace.values.size() - static_cast<std::size_t>(trace.chains) * trace.features;
  for (std::size_t chain = 0; chain < static_cast<std::size_t>(trace.chains); ++chain) {
    const float* first = &trace.values[chain * trace.features];
    if (std::equal(first, first + trace.features, first + last_draw)) return true;
  }
  return false;
}

bool drifts(const Trace& trace, const Autocorrelations& correlations) {
  const std::vector<double> early = trace.means(0, trace.draws() / 2);
  const std::vector<double> late = trace.means(trace.draws() / 2, trace.draws());
  for (int f = 0; f < trace.features; ++f) {
    const double noise =
        4 * correlations.variance(f) * correlations.time(f) / static_cast<double>(trace.points());
    if (std::abs(late[f] - early[f]) > max_drift_score * std::sqrt(noise) + 1e-6) return true;
  }
  return false;
}

/// The feature whose superchain means are spread the most, as a share of its variance.
int most_divided_feature(const Trace& trace, const Autocorrelations& correlations) {
  const std::vector<double> overall = trace.means(0, trace.draws());
  std::vector<float> sums(static_cast<std::size_t>(trace.superchains) * trace.features);
  for (std::size_t point = 0; point < trace.points(); ++point) {
    float* sum = &sums[point % trace.chains % trace.superchains * trace.features];
    for (int f = 0; f < trace.features; ++f)
      sum[f] += trace.values[point * trace.features + f] - static_cast<float>(overall[f]);
  }
  std::vector<double> spreads(trace.features);
  for (std::size_t i = 0; i < sums.size(); ++i)
    if (const double variance = correlations.variance(static_cast<int>(i % trace.features)); variance > 0)
      spreads[i % trace.features] += sums[i] * sums[i] / variance;
  return static_cast<int>(std::ranges::max_element(spreads) - spreads.begin());
}

}  // namespace

WindowVerdict judge_window(const Trace& trace, bool uniform) {
  const Autocorrelations correlations(trace, std::min(lags, trace.draws() - 2));
  WindowVerdict verdict{needed_stride(correlations), 1, {}};
  const auto faulted = [&](const char* fault) {
    verdict.fault = fault;
    return verdict;
  };
  if (has_stuck_chain(trace)) return faulted("a chain is stuck");
  if (verdict.stride > max_trusted_stride) return faulted("the chains mix too slowly");

  const auto points = static_cast<double>(trace.points());
  verdict.rhat = nested_rhat(trace.series(most_divided_feature(trace, correlations)), trace.superchains);
  const double expected_excess = correlations.longest_time() * trace.superchains / points;
  if (verdict.rhat > max_rhat || verdict.rhat * verdict.rhat - 1 > max_superchain_excess * expected_excess)
    return faulted("the chains disagree");
  if (drifts(trace, correlations)) return faulted("the chains are still drifting");

  const int gauge = trace.features - 1;
  if (uniform && distance_from_uniform(trace.series(gauge).values) >
                     max_uniform_score * std::sqrt(correlations.time(gauge) / points))
    return faulted("the share of points near the boundary is wrong");
  return verdict;
}

// An analysis of variance at each draw, in which each superchain gives one score.
bool remember_their_starts(const Trace& trace) {
  const std::size_t width = trace.features;
  const int members = trace.chains / superchains;
  if (members < 2) return false;
  const Autocorrelations correlations(trace, 0);
  std::vector<double> weights(width);
  for (int f = 0; f < trace.features; ++f)
    if (correlations.variance(f) > 0) weights[f] = 1 / correlations.variance(f);

  std::vector<double> scores(superchains);
  for (int draw = trace.draws() / 2; draw < trace.draws(); ++draw) {
    const std::vector<double> means = trace.means(draw, draw + 1);
    for (int superchain = 0; superchain < superchains; ++superchain) {
      std::vector<double> sums(width);
      for (int chain = superchain; chain < members * superchains; chain += superchains) {
        const float* point = &trace.values[(static_cast<std::size_t>(draw) * trace.chains + chain) * width];
        double score = 0;
#pragma omp simd reduction(+ : score)
        for (std::size_t f = 0; f < width; ++f) {
          const double centred = point[f] - means[f];
          // Centring leaves any two chains a correlation of -1 / (chains - 1).
          score += weights[f] * centred * (sums[f] + centred * (members - 1) / (2.0 * (trace.chains - 1)));
          sums[f] += centred;
        }
        scores[superchain] += score;
      }
    }
  }
  const double mean = std::reduce(scores.begin(), scores.end()) / superchains;
  double squares = 0;
  for (const double score : scores) squares += (score - mean) * (score - mean);
  return mean > max_memory_score * std::sqrt(squares / (superchains - 1) / superchains);
}

WindowVerdict worse_of(const WindowVerdict& first, const WindowVerdict& second) {
  return {std::max(first.stride, second.stride), std::max(first.rhat, second.rhat),
          first.fault.empty() ? second.fault : first.fault};
}

}  // namespace inandout
