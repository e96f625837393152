#include "host/plan/slack_frame.hpp"

#include <algorithm>
#include <cmath>

#include "host/common/progress.hpp"
#include "host/plan/planner.hpp"
#include "host/prepare/matrix.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

using prepare::Matrix;
using prepare::Vector;

constexpr int max_passes = 8;
/// With fewer affordable sweeps than this before the search, no choice of facets will pay.
constexpr double least_affordable_sweeps = 4;
constexpr int slow_modes = 8;
constexpr int power_iterations = 12;
constexpr int max_watched_facets = 256;

bool counts(double speed) { return std::abs(speed) > negligible_speed; }

// The costs are fitted to cycle counts of the AVX2 kernels, for one chain.
constexpr double operations_per_cycle = 16;

double sweep_cycles(int dimension, std::span<const double> speeds) {
  return 4.0 * dimension + 0.42 * static_cast<double>(std::ranges::count_if(speeds, counts));
}

double affordable_sweeps(const Matrix& speeds) {
  const double d = speeds.columns;
  const double m = speeds.rows;
  // Few facets mean sharp corners, which take up to three trajectories to forget.
  const double trajectories = 1 + 2 * (d / m) * (d / m);
  return trajectories * (0.6 * d * (m + 70) + 300) / sweep_cycles(speeds.columns, speeds.values);
}

/// Swaps facets into the chosen set while that lowers the sum of all squared speeds. The sum bounds how
/// skewed the axes are and, in a network, it is the number of facets that they meet.
class FacetSearch {
 public:
  FacetSearch(Matrix speeds, std::vector<int>& chosen)
      : speeds_(std::move(speeds)), gram_(speeds_.columns, speeds_.columns), chosen_(chosen) {
    add_gram(gram_, speeds_, Vector(speeds_.rows, 1));
    for (int j = 0; j < gram_.rows; ++j)
      for (int k = 0; k < j; ++k) gram_[k][j] = gram_[j][k];
  }

  /// Offers each facet once, and returns whether any was taken.
  bool pass() {
    bool swapped = false;
    for (int facet = 0; facet < speeds_.rows; ++facet) {
      if (facet % 16 == 0) ProgressScope::poll();
      const int axis = best_axis(speeds_[facet]);
      if (axis < 0) continue;
      swap_in(facet, axis);
      swapped = true;
    }
    return swapped;
  }

 private:
  /// The axis that a facet with these speeds would best take over, or -1.
  int best_axis(std::span<const double> row) const {
    const double squares = prepare::dot(row, row);
    int best = -1;
    double best_change = -0.01;
    for (int j = 0; j < gram_.rows; ++j) {
      // A small pivot stretches its axis, which cannot pay.
      if (std::abs(row[j]) < 0.25) continue;
      const double change = (gram_[j][j] * (squares + 1) / row[j] - 2 * prepare::dot(gram_[j], row)) / row[j];
      if (change >= best_change) continue;
      best_change = change;
      best = j;
    }
    return best;
  }

  /// A pivot: each axis k loses shares[k] of the axis that is taken over.
  void swap_in(int facet, int axis) {
    Vector shares(speeds_[facet].begin(), speeds_[facet].end());
    shares[axis] -= 1;
    prepare::scale(shares, 1 / speeds_[facet][axis]);
    for (int i = 0; i < speeds_.rows; ++i)
      if (counts(speeds_[i][axis])) prepare::add_scaled(speeds_[i], -speeds_[i][axis], shares);

    Vector overlaps(gram_[axis].begin(), gram_[axis].end());
    prepare::add_scaled(overlaps, -gram_[axis][axis] / 2, shares);
    for (int k = 0; k < gram_.rows; ++k) {
      if (counts(shares[k])) prepare::add_scaled(gram_[k], -shares[k], overlaps);
      if (counts(overlaps[k])) prepare::add_scaled(gram_[k], -overlaps[k], shares);
    }
    chosen_[axis] = facet;
  }

  Matrix speeds_;  ///< of each facet along each axis
  Matrix gram_;    ///< of the columns of `speeds_`
  std::vector<int>& chosen_;
};

/// Finds the linear functions with the most variance for the distance that a sweep moves them, as a
/// Gaussian that is round in the rounded frame would have it. Returns that ratio for the slowest.
double find_slow_modes(const Matrix& chosen_rows, const Matrix& axes, std::vector<double>& modes) {
  const int d = axes.rows;
  Vector lengths(d);
  for (int i = 0; i < d; ++i)
    for (int j = 0; j < d; ++j) lengths[j] += axes[i][j] * axes[i][j];
  Matrix scaled = chosen_rows;
  for (int j = 0; j < d; ++j) prepare::scale(scaled[j], lengths[j] = std::sqrt(lengths[j]));

  Matrix found(std::min(slow_modes, d), d);
  for (std::size_t i = 0; i < found.values.size(); ++i)
    found.values[i] = std::sin(static_cast<double>(i * i + 1));
  double slowest = 0;
  for (int iteration = 0; iteration < power_iterations; ++iteration) {
    found = times_transposed(times(found, scaled), scaled, d);
    for (int k = 0; k < found.rows; ++k) {
      for (int earlier = 0; earlier < k; ++earlier)
        prepare::add_scaled(found[k], -prepare::dot(found[k], found[earlier]), found[earlier]);
      const double size = prepare::norm(found[k]);
      prepare::scale(found[k], 1 / std::max(size, 1e-100));
      if (k == 0) slowest = size;
    }
  }
  for (std::size_t i = 0; i < found.values.size(); ++i) modes.push_back(found.values[i] * lengths[i % d]);
  return slowest;
}

/// Clears what rounding left of a row's zeros, so that the map back can skip them.
void clear_noise(Matrix& basis) {
  for (int i = 0; i < basis.rows; ++i) {
    double largest = 0;
    for (const double entry : basis[i]) largest = std::max(largest, std::abs(entry));
    std::ranges::replace_if(basis[i], [&](double entry) { return std::abs(entry) < 1e-13 * largest; }, 0);
  }
}

void watch_other_facets(const Matrix& speeds, std::vector<double>& suspects) {
  std::vector<int> others;
  for (int i = 0; i < speeds.rows; ++i)
    if (std::ranges::count_if(speeds[i], counts) > 1) others.push_back(i);
  const std::size_t watched = std::min<std::size_t>(others.size(), max_watched_facets);
  for (std::size_t i = 0; i < watched; ++i)
    std::ranges::copy(speeds[others[i * others.size() / watched]], std::back_inserter(suspects));
}

}  // namespace

double operations_per_sweep(const Frame& frame) {
  return operations_per_cycle * sweep_cycles(frame.dimension, frame.normals);
}

double operations_per_sample(const SlackFrame& edges) {
  return std::min(2 * edges.expected_sweeps, edges.affordable_sweeps) * operations_per_sweep(edges.frame);
}

std::unique_ptr<SlackFrame> slack_frame(const Frame& rounded, const Progress& progress) {
  const ProgressScope stage(progress, "choosing axes");
  const int d = rounded.dimension;
  const Matrix rows(rounded.facets(), d, gauge_rows(facets_of(rounded)));
  std::vector<int> chosen = independent_rows(rows);
  Matrix axes = select(rows, chosen);
  invert(axes);
  Matrix speeds = times(rows, axes);
  if (affordable_sweeps(speeds) < least_affordable_sweeps) return {};
  FacetSearch search(std::move(speeds), chosen);
  for (int pass = 0; pass < max_passes && search.pass();) ++pass;

  // Facets that are near in the input tend to share variables, so this order keeps the map back's panels
  // sparse.
  std::ranges::sort(chosen);
  axes = select(rows, chosen);
  const double log_determinant = invert(axes);
  speeds = times(rows, axes);

  SlackFrame edges;
  edges.affordable_sweeps = affordable_sweeps(speeds);
  edges.from_rounded = select(rows, chosen);
  edges.expected_sweeps = 2 * find_slow_modes(edges.from_rounded, axes, edges.suspects);
  if (!(edges.expected_sweeps < edges.affordable_sweeps)) return {};
  edges.is_box = std::ranges::count_if(speeds.values, counts) == 2 * d && speeds.rows == 2 * d;
  watch_other_facets(speeds, edges.suspects);

  Matrix basis = times(Matrix(rounded.variables(), d, rounded.basis), axes);
  clear_noise(basis);
  edges.frame.dimension = d;
  edges.frame.normals = std::move(speeds.values);
  edges.frame.offsets.assign(rounded.facets(), 1);
  edges.frame.basis = std::move(basis.values);
  edges.frame.shift = rounded.shift;
  edges.frame.log_jacobian = rounded.log_jacobian - log_determinant;
  return std::make_unique<SlackFrame>(std::move(edges));
}

}  // namespace inandout
