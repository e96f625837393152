#include "host/diagnostics/trace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/parallel.hpp"

namespace inandout {

Series Trace::series(int feature) const {
  Series result{chains, draws(), std::vector<double>(points())};
  for (std::size_t draw = 0; draw < static_cast<std::size_t>(result.draws); ++draw)
    for (std::size_t chain = 0; chain < static_cast<std::size_t>(chains); ++chain)
      result.values[chain * result.draws + draw] = values[(draw * chains + chain) * features + feature];
  return result;
}

std::vector<double> Trace::means(int first, int end) const {
  std::vector<double> sums(features);
  const double weight = 1.0 / (end - first) / chains;
  for (std::size_t point = static_cast<std::size_t>(first) * chains;
       point < static_cast<std::size_t>(end) * chains; ++point)
    for (int f = 0; f < features; ++f) sums[f] += weight * values[point * features + f];
  return sums;
}

Trace Trace::alternate_chains(int first, int most) const {
  const std::size_t width = features;
  Trace part{std::min(most, (chains + 1 - first) / 2), features, {}, superchains / 2};
  part.values.reserve(width * part.chains * draws());
  for (std::size_t draw = 0, end = draws(); draw < end; ++draw)
    for (int chain = 0; chain < part.chains; ++chain) {
      const float* point = &values[(draw * chains + first + 2 * chain) * width];
      part.values.insert(part.values.end(), point, point + width);
    }
  return part;
}

Trace Trace::cut_in_two() const {
  Trace halves{2, features, {}};
  const std::size_t width = features;
  const std::size_t half = draws() / 2;
  for (std::size_t i = 0; i < 2 * half; ++i)
    std::copy_n(&values[(i / 2 + i % 2 * half) * width], width, std::back_inserter(halves.values));
  return halves;
}

Trace with_distances(const Trace& trace) {
  const std::size_t width = trace.features;
  Trace both{trace.chains, 2 * trace.features, std::vector<float>(2 * trace.values.size()),
             trace.superchains};
  for (std::size_t point = 0; point < trace.points(); ++point)
    std::copy_n(&trace.values[point * width], width, &both.values[2 * point * width]);
  fill_distances(both, trace.features);
  return both;
}

void fill_distances(Trace& trace, int count) {
  const std::vector<double> means = trace.means(0, trace.draws());
  for (std::size_t first = 0; first < trace.values.size(); first += trace.features) {
    float* features = &trace.values[first];
    for (int f = 0; f < count; ++f)
      features[count + f] = std::abs(features[f] - static_cast<float>(means[f]));
  }
}

Autocorrelations::Autocorrelations(const Trace& trace, int lags)
    : features_(trace.features),
      lags_(std::min(lags, trace.draws() - 1)),
      covariances_(static_cast<std::size_t>(lags_ + 1) * features_) {
  const std::vector<double> means = trace.means(0, trace.draws());
  const std::size_t points = trace.points();
  // A block of features is small enough to stay in cache over all the lags.
  constexpr int block = 16;
  parallel_for((features_ + block - 1) / block, [&](std::size_t index) {
    const std::size_t first = index * block;
    const int width = std::min(block, features_ - static_cast<int>(first));
    std::vector<float> centred(points * block);
    for (std::size_t point = 0; point < points; ++point)
      for (int f = 0; f < width; ++f)
        centred[point * block + f] =
            trace.values[point * features_ + first + f] - static_cast<float>(means[first + f]);

    for (std::size_t lag = 0; lag <= static_cast<std::size_t>(lags_); ++lag) {
      const std::size_t pairs = points - lag * trace.chains;
      const float* later = &centred[lag * trace.chains * block];
      float sums[block] = {};
      for (std::size_t point = 0; point < pairs; ++point)
#pragma omp simd
        for (int f = 0; f < block; ++f) sums[f] += centred[point * block + f] * later[point * block + f];
      for (int f = 0; f < width; ++f)
        covariances_[lag * features_ + first + f] = sums[f] / static_cast<double>(pairs);
    }
  });
}

double Autocorrelations::at(int feature, int lag) const {
  return variance(feature) > 0
             ? covariances_[static_cast<std::size_t>(lag) * features_ + feature] / variance(feature)
             : 0;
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
  std::vector<int> order(features_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int feature) { return times[feature]; });
  order.resize(std::min(count, features_));
  return order;
}

}  // namespace inandout
