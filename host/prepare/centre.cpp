#include "host/prepare/centre.hpp"

#include <algorithm>
#include <cmath>

#include "host/common/progress.hpp"

namespace inandout::prepare {
namespace {

/// A step can change a slack twentyfold, and genome-scale models take about 40.
constexpr int most_steps = 300;

/// The longest step, up to 1, that leaves a part of every value.
double step_length(const Vector& values, const Vector& changes) {
  double length = 1;
  for (std::size_t i = 0; i < values.size(); ++i)
    if (changes[i] < 0) length = std::min(length, -0.95 * values[i] / changes[i]);
  return length;
}

/// The region's slacks if all are positive; otherwise each is raised by a common distance.
Vector positive_slacks(const Region& region) {
  Vector slacks = region.slacks;
  if (std::ranges::all_of(slacks, [](double slack) { return slack > 0; })) return slacks;
  const Vector lengths = region.normals.lengths();
  double distance = 0;
  for (int i = 0; i < region.rows(); ++i) distance = std::max(distance, -slacks[i] / lengths[i]);
  add_scaled(slacks, distance > 0 ? 2 * distance : 1, lengths);
  return slacks;
}

/// A primal-dual Newton method for normals' prices + gradient = 0 with each price * slack = 1.
class Centring {
 public:
  explicit Centring(Region& region)
      : region_(region),
        first_slacks_(positive_slacks(region)),
        slacks_(first_slacks_),
        prices_(slacks_.size()) {
    for (std::size_t i = 0; i < slacks_.size(); ++i) prices_[i] = 1 / slacks_[i];
  }

  /// Of the Newton matrix.
  std::optional<Matrix> factor() {
    Vector weights(slacks_.size());
    for (std::size_t i = 0; i < slacks_.size(); ++i) weights[i] = prices_[i] / slacks_[i];
    return region_.factor(weights, 1);
  }

  /// Raises the prices until they can hold the potential, so that the path is followed from its start.
  void match_potential(const Matrix& factor) {
    const Vector gradient = region_.gradient();
    scale(prices_, std::max(1.0, std::sqrt(dot(gradient, solve_cholesky(factor, gradient)))));
  }

  double largest_change() const {
    double largest = 1;
    for (std::size_t i = 0; i < slacks_.size(); ++i)
      largest = std::max({largest, slacks_[i] / first_slacks_[i], first_slacks_[i] / slacks_[i]});
    return largest;
  }

  /// Takes one step. True at the centre.
  bool advance(const Matrix& factor) {
    const std::size_t m = slacks_.size();
    const double goal = std::max(1.0, 0.1 * dot(prices_, slacks_) / std::max(1.0, static_cast<double>(m)));
    Vector pulls(m);
    Vector slack_changes(m);
    for (std::size_t i = 0; i < m; ++i) {
      slack_changes[i] = region_.slacks[i] - slacks_[i];
      pulls[i] = (goal - prices_[i] * slack_changes[i]) / slacks_[i];
    }
    Vector step = region_.normals.transposed_times(pulls);
    add_scaled(step, 1, region_.gradient());
    step = solve_cholesky(factor, std::move(step));
    scale(step, -1);
    add_scaled(slack_changes, -1, region_.normals.times(step));
    Vector price_changes(m);
    for (std::size_t i = 0; i < m; ++i)
      price_changes[i] = (goal - prices_[i] * slack_changes[i]) / slacks_[i] - prices_[i];

    const double primal = step_length(slacks_, slack_changes);
    const double dual = step_length(prices_, price_changes);
    scale(step, primal);
    region_.move(step);
    add_scaled(slacks_, primal, slack_changes);
    add_scaled(prices_, dual, price_changes);
    if (primal < 1 || dual < 1 || goal > 1) return false;
    for (std::size_t i = 0; i < m; ++i)
      if (!(std::abs(prices_[i] * region_.slacks[i] - 1) < 0.25)) return false;
    return std::isfinite(norm(step));
  }

 private:
  Region& region_;
  Vector first_slacks_;
  Vector slacks_;  ///< always positive, and equal to the region's from the first full step
  Vector prices_;
};

}  // namespace

std::optional<Matrix> find_centre(Region& region, const Progress& progress, double most_change) {
  Centring centring(region);
  for (int step = 0; step < most_steps && centring.largest_change() <= most_change; ++step) {
    const ProgressScope stage(progress, "centring");
    std::optional<Matrix> factor = centring.factor();
    if (!factor) break;
    if (step == 0 && norm(region.gradient()) > 0) {
      centring.match_potential(*factor);
    } else if (centring.advance(*factor)) {
      return factor;
    }
  }
  return std::nullopt;
}

}  // namespace inandout::prepare
