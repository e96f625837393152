#include "host/sample/window.hpp"

#include <algorithm>
#include <cmath>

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
  return (trace.table().leftCols(trace.chains) == trace.table().rightCols(trace.chains))
      .colwise()
      .all()
      .any();
}

bool drifts(const Trace& trace, const Autocorrelations& correlations) {
  const Eigen::ArrayXd change =
      trace.means(trace.draws() / 2, trace.draws()) - trace.means(0, trace.draws() / 2);
  for (int f = 0; f < trace.features; ++f) {
    const double noise =
        4 * correlations.variance(f) * correlations.time(f) / static_cast<double>(trace.points());
    if (std::abs(change[f]) > max_drift_score * std::sqrt(noise) + 1e-6) return true;
  }
  return false;
}

/// The feature whose superchain means are spread the most, as a share of its variance.
int most_divided_feature(const Trace& trace, const Autocorrelations& correlations) {
  const Eigen::ArrayXf overall = trace.means(0, trace.draws()).cast<float>();
  Eigen::ArrayXXf sums = Eigen::ArrayXXf::Zero(trace.features, trace.superchains);
  for (int point = 0, end = trace.chains * trace.draws(); point < end; ++point)
    sums.col(point % trace.chains % trace.superchains) += trace.table().col(point) - overall;
  int feature = 0;
  (sums.square().rowwise().sum().cast<double>() * correlations.precisions()).maxCoeff(&feature);
  return feature;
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
  const int members = trace.chains / superchains;
  if (members < 2) return false;
  const Eigen::ArrayXd weights = Autocorrelations(trace, 0).precisions();
  // Centring leaves any two chains a correlation of -1 / (chains - 1).
  const double correction = (members - 1) / (2.0 * (trace.chains - 1));
  Eigen::ArrayXd scores = Eigen::ArrayXd::Zero(superchains);
  Eigen::ArrayXd centred;
  for (int draw = trace.draws() / 2; draw < trace.draws(); ++draw) {
    const Eigen::ArrayXd means = trace.means(draw, draw + 1);
    for (int superchain = 0; superchain < superchains; ++superchain) {
      Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(trace.features);
      for (int chain = superchain; chain < members * superchains; chain += superchains) {
        centred = trace.table().col(draw * trace.chains + chain).cast<double>() - means;
        scores[superchain] += (weights * centred * (sums + correction * centred)).sum();
        sums += centred;
      }
    }
  }
  return scores.mean() >
         max_memory_score * std::sqrt((scores - scores.mean()).square().mean() / (superchains - 1));
}

WindowVerdict worse_of(const WindowVerdict& first, const WindowVerdict& second) {
  return {std::max(first.stride, second.stride), std::max(first.rhat, second.rhat),
          first.fault.empty() ? second.fault : first.fault};
}

}  // namespace inandout
