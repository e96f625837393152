#pragma once

#include <limits>
#include <span>
#include <vector>

#include "host/diagnostics/estimators.hpp"
#include "host/prepare/matrix.hpp"

namespace inandout {

/// Chain i shares its start with every chain equal to it modulo this.
inline constexpr int superchains = 16;

/// The most that the R-hat of a run may be.
inline constexpr double max_rhat = 1.05;

/// Many features of a few chains, draw by draw and then chain by chain.
struct Trace {
  int chains = 0;
  int features = 0;
  std::vector<float> values;
  int superchains = inandout::superchains;

  std::size_t points() const { return values.size() / features; }
  int draws() const { return static_cast<int>(points() / chains); }
  /// With a column for each point.
  auto table() { return Eigen::ArrayXXf::Map(values.data(), features, points()); }
  auto table() const { return Eigen::ArrayXXf::Map(values.data(), features, points()); }
  Series series(int feature) const;
  /// Each feature's mean over the draws from `first` up to `end`.
  Eigen::ArrayXd means(int first, int end) const;
  /// Every other chain from `first` on, up to `most` of them. The even and the odd ones share no superchain.
  Trace alternate_chains(int first, int most = std::numeric_limits<int>::max()) const;
  /// The halves of a single chain, as two.
  Trace cut_in_two() const;
};

/// The features, and then their distances from their means. A move to the opposite side decorrelates a
/// coordinate, but not its distance from the middle.
Trace with_distances(const Trace& trace);
/// Sets each point's features from `count` up to 2 `count` to such distances of the first `count`.
void fill_distances(Trace& trace, int count);

/// Every feature's autocorrelations about its mean over all chains, so that chains which disagree count as
/// correlated. That keeps it valid for chains of only a few draws.
class Autocorrelations {
 public:
  Autocorrelations(const Trace& trace, int lags);

  double variance(int feature) const { return covariances_(feature, 0); }
  /// The inverses of the variances. These and the correlations are 0 for a constant.
  Eigen::ArrayXd precisions() const;
  double at(int feature, int lag) const;
  /// The rows for each effective sample if every `stride`-th draw were kept, in chains of `length` rows.
  double time(int feature, int stride = 1, double length = 1e18) const;
  double longest_time(int stride = 1) const;
  /// At most `count`, slowest first.
  std::vector<int> slowest_features(int count) const;

 private:
  int features_;
  int lags_;
  Eigen::ArrayXXd covariances_;  ///< with a column for each lag
};

}  // namespace inandout
