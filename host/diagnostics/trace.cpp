#include "host/diagnostics/trace.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/parallel.hpp"

namespace inandout {

Series Trace::series(int feature) const {
  return {chains, draws(),
          prepare::to_vector(
              table().row(feature).reshaped(chains, draws()).transpose().reshaped().cast<double>())};
}

Eigen::ArrayXd Trace::means(int first, int end) const {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(features);
  // Eigen's cast to double takes ten times as long as this loop.
  for (std::size_t point = first * chains, last = end * chains; point < last; ++point)
    for (int f = 0; f < features; ++f) sums[f] += values[point * features + f];
  return sums / ((end - first) * chains);
}

Trace Trace::alternate_chains(int first, int most) const {
  Trace part{std::min(most, (chains + 1 - first) / 2), features, {}, superchains / 2};
  part.values.resize(static_cast<std::size_t>(features) * part.chains * draws());
  for (int point = 0, end = part.chains * draws(); point < end; ++point)
    part.table().col(point) = table().col(point / part.chains * chains + first + 2 * (point % part.chains));
  return part;
}

Trace Trace::cut_in_two() const {
  const int half = draws() / 2;
  Trace halves{2, features, std::vector<float>(std::size_t{2} * half * features)};
  for (int i = 0; i < 2 * half; ++i) halves.table().col(i) = table().col(i / 2 + i % 2 * half);
  return halves;
}

Trace with_distances(const Trace& trace) {
  Trace both{trace.chains, 2 * trace.features, std::vector<float>(2 * trace.values.size()),
             trace.superchains};
  both.table().topRows(trace.features) = trace.table();
  fill_distances(both, trace.features);
  return both;
}

void fill_distances(Trace& trace, int count) {
  const Eigen::ArrayXf means = trace.means(0, trace.draws()).head(count).cast<float>();
  trace.table().middleRows(count, count) = (trace.table().topRows(count).colwise() - means).abs();
}

Autocorrelations::Autocorrelations(const Trace& trace, int lags)
    : features_(trace.features),
      lags_(std::min(lags, trace.draws() - 1)),
      covariances_(features_, lags_ + 1) {
  const Eigen::ArrayXf means = trace.means(0, trace.draws()).cast<float>();
  const std::size_t points = trace.points();
  // A block of features is small enough to stay in cache over all the lags.
  constexpr int block = 16;
  for_each_group(features_, block, true, [&](int first) {
    const int width = std::min(block, features_ - first);
    std::vector<float> centred(points * block);
    Eigen::ArrayXXf::Map(centred.data(), block, points).topRows(width) =
        trace.table().middleRows(first, width).colwise() - means.segment(first, width);

    for (std::size_t lag = 0; lag <= static_cast<std::size_t>(lags_); ++lag) {
      const std::size_t pairs = points - lag * trace.chains;
      const float* later = &centred[lag * trace.chains * block];
      float sums[block] = {};
      for (std::size_t point = 0; point < pairs; ++point)
#pragma omp simd
        for (int f = 0; f < block; ++f) sums[f] += centred[point * block + f] * later[point * block + f];
      for (int f = 0; f < width; ++f) covariances_(first + f, lag) = sums[f] / static_cast<double>(pairs);
    }
  });
}

Eigen::ArrayXd Autocorrelations::precisions() const {
  return (covariances_.col(0) > 0).select(covariances_.col(0).inverse(), 0);
}

double Autocorrelations::at(int feature, int lag) const {
  return variance(feature) > 0 ? covariances_(feature, lag) / variance(feature) : 0;
}

double Autocorrelations::time(int feature, int stride, double length) const {
  // True autocorrelations are positive and falling; where the estimates stop being so, they are noise.
  double time = 1;
  double least = 1;
  for (int step = 1; step * stride <= lags_ && least > 0; ++step) {
    least = std::clamp(at(feature, step * stride), 0.0, least);
    time += 2 * least * (1 - step / length);
  }
  return time;
}

double Autocorrelations::longest_time(int stride) const {
  double longest = 1;
  for (int feature = 0; feature < features_; ++feature) longest = std::max(longest, time(feature, stride));
  return longest;
}

std::vector<int> Autocorrelations::slowest_features(int count) const {
  std::vector<double> times;
  for (int feature = 0; feature < features_; ++feature) times.push_back(time(feature));
  std::vector<int> order = prepare::indices(features_);
  std::ranges::stable_sort(order, std::greater(), [&](int feature) { return times[feature]; });
  order.resize(std::min(count, features_));
  return order;
}

}  // namespace inandout
