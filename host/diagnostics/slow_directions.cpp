#include "host/diagnostics/slow_directions.hpp"

#include <algorithm>

#include "host/diagnostics/canonical_pairs.hpp"

namespace inandout {
namespace {

/// More points than this, for each dimension and in all, hardly sharpen a direction.
constexpr int points_per_dimension = 16;
constexpr int least_points = 1024;
/// u, v, their distances from their means, and the distance in their plane.
constexpr int features_per_pair = 5;
/// Where v is nearly u, a smaller share of its variance that is left may be only rounding.
constexpr float least_new_variance = 1e-4F;

/// Adds each pair's distances. A wave that turns in a pair's plane keeps its distance there, though u and v
/// may each look well mixed.
Trace features_of(const Trace& pairs) {
  const int count = pairs.features / 2;
  const auto points = static_cast<Eigen::Index>(pairs.points());
  const Eigen::ArrayXd means = pairs.means(0, pairs.draws());
  const auto standardised = [&](int feature) -> Eigen::ArrayXf {
    const Eigen::VectorXd values = pairs.table().row(feature).cast<double>() - means[feature];
    return (std::sqrt(points) * values.normalized()).cast<float>();
  };
  Trace trace{pairs.chains, count * features_per_pair, std::vector<float>(points * count * features_per_pair),
              pairs.superchains};
  auto features = trace.table().transpose();
  for (int k = 0; k < count; ++k) {
    const Eigen::ArrayXf u = standardised(2 * k);
    const Eigen::ArrayXf v = standardised(2 * k + 1);
    const auto cosine = static_cast<float>((u * v).cast<double>().mean());
    const auto across = (v - cosine * u).square() / std::max(1 - cosine * cosine, least_new_variance);
    features.middleCols<features_per_pair>(k * features_per_pair) << u, v, u.abs(), v.abs(),
        (u.square() + across).sqrt().eval();
  }
  return trace;
}

}  // namespace

int sketched_dimension(int dimension) {
  return dimension <= most_searched_dimensions ? dimension : most_searched_dimensions / 8;
}

void add_sketches(Trace& trace, std::span<const float> points, int dimension) {
  const std::size_t size = sketched_dimension(dimension);
  if (dimension <= most_searched_dimensions) {
    trace.values.insert(trace.values.end(), points.begin(), points.end());
    return;
  }
  for (std::size_t k = 0, first = 0; first < points.size(); ++k) {
    const std::size_t end = (k + 1) * dimension / size;
    trace.values.push_back(std::reduce(points.begin() + std::exchange(first, end), points.begin() + end));
  }
}

SlowDirections::SlowDirections(int dimension, std::span<const double> guesses) : dimension_(dimension) {
  const std::size_t size = std::size_t{2} * dimension;
  guesses = guesses.first(std::min<std::size_t>(guesses.size() / size, pairs_per_search) * size);
  slowest_.assign(guesses.begin(), guesses.end());
}

Trace SlowDirections::search(const Trace& points) {
  if (points.chains == 1) return search(points.cut_in_two());
  const int wanted = std::max(least_points, points_per_dimension * dimension_);
  std::vector<double> pairs =
      find_canonical_pairs(points.alternate_chains(0, 1 + (wanted - 1) / points.draws()), slowest_);
  pairs.insert(pairs.end(), slowest_.begin(), slowest_.end());
  const std::size_t size = std::size_t{2} * dimension_;
  // Chains that never moved leave nothing to find.
  if (pairs.empty()) pairs.assign(size, 1);

  Trace found = features_of(project(points, pairs).alternate_chains(1));
  std::vector<int> kept;
  slowest_.clear();
  for (const int feature : Autocorrelations(found, 4).slowest_features(found.features)) {
    const int pair = feature / features_per_pair;
    if (kept.size() == pairs_per_search || std::ranges::count(kept, pair) > 0) continue;
    kept.push_back(pair);
    std::copy_n(&pairs[pair * size], size, std::back_inserter(slowest_));
  }
  return found;
}

}  // namespace inandout
