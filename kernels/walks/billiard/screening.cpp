#include "kernels/walks/billiard/screening.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "kernels/primitives.hpp"
#include "kernels/walks/billiard/tables.hpp"

namespace inandout {
namespace {

/// With fewer facets than these, in all and for each dimension, the pilot would seldom repay itself.
constexpr int least_facets = 256;
constexpr int least_facets_per_dimension = 8;
/// The sets that are tried start near this many facets for each dimension, and grow by this factor.
constexpr int first_per_dimension = 2;
constexpr double growth = 1.5;
/// A set passes if one group of chains, in this many steps each, ends outside no more often than this: 2.3%.
constexpr int pilot_steps = 16;
constexpr int most_escapes = 6;
/// A set's test takes too few reflections to repay a Gram matrix with more rows than this for each dimension.
constexpr int gram_facets_per_dimension = 64;
/// A facet's weight is its offset to the power -4 (d + 8): chance then decides only among offsets within a
/// few percent.
constexpr double nearness_power = 4;
constexpr int nearness_dimensions = 8;
/// Where a chain of the pilot that ended outside goes on from.
constexpr float gauge_after_escape = 0.99F;
/// The least offset of a frame that holds the unit ball, but for rounding.
constexpr double least_offset = 1 - 1e-6;

/// A random order, weighted by a power of the offset (Efraimidis and Spirakis 2006). Nearer facets cut off
/// more, and those about equally near must be taken from all sides.
std::vector<int> by_importance(const Problem& problem) {
  std::mt19937 random;  // NOLINT: the order must be the same in every run
  const double power = nearness_power * (problem.dimension + nearness_dimensions);
  std::vector<double> keys;
  for (const double offset : problem.offsets)
    keys.push_back(power * std::log(offset) +
                   std::log(-std::log((static_cast<double>(random()) + 0.5) * 0x1p-32)));
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int facet) { return keys[facet]; });
  return order;
}

class Pilot {
 public:
  explicit Pilot(const Problem& problem)
      : problem_(problem),
        gauges_(problem),
        potential_(problem),
        followed_(problem.facets()),
        points_(static_cast<std::size_t>(cpu::group_size) * problem.dimension) {}

  int followed() const { return static_cast<int>(split_.offsets.size()); }

  void follow(int facet) {
    if (followed_[facet]) return;
    followed_[facet] = true;
    const auto normal = normal_of(facet);
    split_.normals.insert(split_.normals.end(), normal.begin(), normal.end());
    split_.offsets.push_back(problem_.offsets[facet]);
  }

  /// Whether trajectories among the facets followed so far seldom end outside.
  bool passes() {
    split_.allows_gram = followed() < gram_facets_per_dimension * problem_.dimension;
    const auto walker = cpu::make_split_billiard(problem_, split_);
    Counters counters[cpu::group_size];
    Launch launch;
    launch.stream.purpose = Purpose::pilot;
    launch.parameters.step = standard_trajectory_time;
    launch.potential = potential_.view();
    launch.steps = 1;
    launch.chains = cpu::group_size;
    launch.dimension = problem_.dimension;
    launch.points = points_.data();
    launch.counters = counters;
    int escapes = 0;
    for (int step = 0; step < pilot_steps && escapes <= most_escapes; ++step) {
      launch.position = position_++;
      walker->run(launch);
      escapes += fetch_back();
    }
    return escapes <= most_escapes;
  }

  FacetSplit finish() && {
    for (int facet = 0; facet < problem_.facets(); ++facet) {
      if (followed_[facet]) continue;
      for (const double entry : normal_of(facet)) split_.checked.push_back(entry / problem_.offsets[facet]);
    }
    split_.allows_gram = true;
    return std::move(split_);
  }

 private:
  std::span<const double> normal_of(std::size_t facet) const {
    return problem_.normals.subspan(facet * problem_.dimension, problem_.dimension);
  }

  /// Counts the chains that are outside, follows the facet that each breaks most, and draws them in.
  int fetch_back() {
    const std::vector<float> heights = gauges_.heights(points_);
    const std::size_t stride = heights.size() / cpu::group_size;
    const std::size_t d = problem_.dimension;
    int escapes = 0;
    for (std::size_t chain = 0; chain < cpu::group_size; ++chain) {
      const auto own = std::span(heights).subspan(chain * stride, stride);
      const auto highest = std::ranges::max_element(own);
      if (!(*highest > 1)) continue;
      ++escapes;
      follow(static_cast<int>(highest - own.begin()));
      for (float& value : std::span(points_).subspan(chain * d, d)) value *= gauge_after_escape / *highest;
    }
    return escapes;
  }

  const Problem& problem_;
  Gauges gauges_;
  PotentialMirror<HostMemory> potential_;
  std::vector<bool> followed_;
  FacetSplit split_;
  std::vector<float> points_;
  std::uint64_t position_ = 0;
};

}  // namespace

// The pilot walks under the target itself. Annealing's Gaussians and balls only draw that law towards the
// origin, away from the facets. Its exponentials press it into the tip of a cone, whose frame does not hold
// the unit ball.
FacetSplit split_facets(const Problem& problem) {
  if (problem.facets() < std::max(least_facets, least_facets_per_dimension * problem.dimension) ||
      std::ranges::min(problem.offsets) < least_offset)
    return {};
  std::vector<int> sizes;
  for (double size = most_followed_share * problem.facets(); size >= first_per_dimension * problem.dimension;
       size /= growth)
    sizes.push_back(static_cast<int>(size));

  const std::vector<int> order = by_importance(problem);
  auto next = order.begin();
  Pilot pilot(problem);
  for (; !sizes.empty(); sizes.pop_back()) {
    // The facets that were broken may have filled this size already.
    if (pilot.followed() > sizes.back()) continue;
    while (pilot.followed() < sizes.back()) pilot.follow(*next++);
    if (pilot.passes()) return std::move(pilot).finish();
  }
  return {};
}

}  // namespace inandout
