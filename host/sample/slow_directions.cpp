#include "host/sample/slow_directions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/sample/canonical_pairs.hpp"

namespace inandout {
namespace {

/// More points than this, for each dimension and in all, hardly sharpen a direction.
constexpr int points_per_dimension = 16;
constexpr int least_points = 1024;
/// u, v, their distances from their means, and the distance in their plane.
constexpr int features_per_pair = 5;

/// Adds each pair's distances. A wave that turns in a pair's plane keeps its distance there, though u and v
/// may each look well mixed.
Trace features_of(const Trace& pairs) {
  const std::size_t count = pairs.features / 2;
  const std::size_t points = pairs.points();
  const std::vector<double> means = pairs.means(0, pairs.draws());
  Trace trace{pairs.chains, static_cast<int>(count) * features_per_pair,
              std::vector<float>(points * count * features_per_pair), pairs.superchains};
  for (std::size_t k = 0; k < count; ++k) {
    const auto centred = [&](std::size_t i, int side) {
      return pairs.values[2 * (i * count + k) + side] - means[2 * k + side];
    };
    double uu = 1e-100;
    double uv = 0;
    double vv = 1e-100;
    for (std::size_t i = 0; i < points; ++i) {
      uu += centred(i, 0) * centred(i, 0);
      uv += centred(i, 0) * centred(i, 1);
      vv += centred(i, 1) * centred(i, 1);
    }
    const double u_scale = std::sqrt(static_cast<double>(points) / uu);
    const double v_scale = std::sqrt(static_cast<double>(points) / vv);
    const double cosine = uv / std::sqrt(uu * vv);
    // Where v is nearly u, what is left of it may be only rounding.
    const auto across_scale = static_cast<float>(1 / std::sqrt(std::max(1 - cosine * cosine, 1e-4)));
    for (std::size_t i = 0; i < points; ++i) {
      const auto u = static_cast<float>(centred(i, 0) * u_scale);
      const auto v = static_cast<float>(centred(i, 1) * v_scale);
      const float across = (v - static_cast<float>(cosine) * u) * across_scale;
      std::ranges::copy(std::array{u, v, std::abs(u), std::abs(v), std::sqrt(u * u + across * across)},
                        &trace.values[(i * count + k) * features_per_pair]);
    }
  }
  return trace;
}

}  // namespace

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
