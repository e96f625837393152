#include "host/anneal/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/anneal/cooling.hpp"
#include "host/sample/setup.hpp"
#include "inandout/error.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

constexpr double stretch_length = 0.7;
constexpr int max_stretches = 20000;
constexpr int max_watched_chains = 128;
/// The ball is dropped once it is this much wider than any point seen.
constexpr double ball_clearance = 1.5;

/// The watched chains at one moment.
class Snapshot {
 public:
  Snapshot(const LawFamily& family, const Gauges& gauges, const Batch& batch)
      : schedule_(family.schedule()),
        width_(batch.dimension()),
        dimension_(family.target().frame.dimension),
        count_(std::min(batch.chains(), max_watched_chains)),
        points_(batch.read(count_)),
        gauges_(schedule_ == Schedule::balls ? gauges.of(points_) : std::vector<float>(count_)) {}

  /// What a transition would add to each ln weight, less the mean.
  std::vector<double> increments(double from, double to) const {
    std::vector<float> moved = points_;
    std::vector<double> values;
    for (std::size_t chain = 0; chain < gauges_.size(); ++chain)
      values.push_back(reweigh({schedule_, from, to}, &moved[chain * width_], width_, gauges_[chain]));
    const double mean = std::reduce(values.begin(), values.end()) / count_;
    for (double& value : values) value -= mean;
    return values;
  }

  double length(double from, double to) const {
    const std::vector<double> values = increments(from, to);
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / (count_ - 1));
  }

  /// The mean over the body's own coordinates.
  double variance() const {
    double total = 0;
    for (int j = 0; j < dimension_; ++j) {
      double sum = 0;
      for (std::size_t i = j; i < points_.size(); i += width_) {
        sum += points_[i];
        total += points_[i] * points_[i];
      }
      total -= sum * sum / count_;
    }
    return total / (count_ - 1) / dimension_;
  }

  double largest_norm() const {
    double largest = 0;
    for (auto point = points_.begin(); point != points_.end(); point += width_)
      largest = std::max(largest, std::inner_product(point, point + width_, point, 0.0));
    return std::sqrt(largest);
  }

 private:
  Schedule schedule_;
  int width_;
  int dimension_;
  int count_;
  std::vector<float> points_;
  std::vector<float> gauges_;
};

/// A target may have exponential tails. Chains take this many times longer to fill those than to cross the
/// bulk, and weights that miss them come out low with a spread that does not show it.
int tail_caution(const LawFamily& family) {
  return family.schedule() == Schedule::gaussian && !family.problem().slope.empty() ? 8 : 1;
}

double next_parameter(const LawFamily& family, const Snapshot& now, double from, double largest_norm) {
  if (family.schedule() != Schedule::balls) {
    // Increments are proportional to the fall. The spread grows as the law widens, so at most half goes at
    // once.
    const double whole = now.length(from, 0);
    return whole <= stretch_length / std::max(2, tail_caution(family))
               ? 0
               : from * std::max(1 - stretch_length / whole, 0.5);
  }
  if (from > ball_clearance * largest_norm) return infinity;
  double growth = 0.1;
  for (int i = 0; i < 40 && now.length(from, from * (1 + growth)) > stretch_length; ++i) growth *= 0.7;
  return from * (1 + growth);
}

/// Moves the chains about as far as their spread, and returns the steps that such a move takes.
std::int64_t move(Batch& batch, double variance, std::int64_t sweeps) {
  if (batch.walk() == Walk::coordinate) {
    batch.advance(sweeps * batch.dimension());
    return sweeps * batch.dimension();
  }
  if (batch.walk() == Walk::billiard) {
    batch.set_pace({static_cast<float>(2.4 * std::sqrt(variance)), 1});
    batch.advance(1);
    return 1;
  }
  const double goal = variance / 2;
  double gained = 0;
  double steps = 0;
  double round = 4;
  for (int rounds = 0; rounds < 64 && gained < goal; ++rounds) {
    const double gain = steer_step_size(batch, static_cast<int>(round));
    gained += gain;
    steps += round;
    if (gain > 0) round = std::ceil(round * std::min(goal / 4 / gain, 8.0));
  }
  return static_cast<std::int64_t>(std::ceil(steps * goal / std::max(gained, goal)));
}

}  // namespace

Route plan_route(const LawFamily& family, Batch& pilot, double first_parameter, std::int64_t sweeps) {
  const Gauges gauges(facets_of(family.target().frame));
  Route route;
  Snapshot now(family, gauges, pilot);
  pilot.set_pace(
      {static_cast<float>(3 * std::sqrt(now.variance())) / static_cast<float>(pilot.dimension()), 2});
  double largest_norm = 0;
  double lagged = 0;
  double squares = 0;
  for (double from = first_parameter; from != family.end();) {
    if (route.stretches.size() == max_stretches) throw NotConverged("the schedule does not reach the target");
    pilot.retarget(family.stage(from));
    const std::int64_t steps = move(pilot, now.variance(), sweeps);
    const Snapshot before(family, gauges, pilot);
    pilot.advance(steps);
    now = Snapshot(family, gauges, pilot);

    largest_norm = std::max(largest_norm, now.largest_norm());
    const double to = next_parameter(family, now, from, largest_norm);
    const std::vector<double> earlier = before.increments(from, to);
    const std::vector<double> later = now.increments(from, to);
    const double both = std::hypot(before.length(from, to), now.length(from, to));
    lagged += std::inner_product(earlier.begin(), earlier.end(), later.begin(), 0.0) /
              static_cast<double>(later.size() - 1);
    squares += both * both / 2;
    route.stretches.push_back({from, to, both / std::sqrt(2.0), pilot.pace(), steps * tail_caution(family)});
    route.length += route.stretches.back().length;
    pilot.weigh({family.schedule(), from, to});
    from = to;
  }
  const double correlation = squares > 0 ? std::clamp(lagged / squares, 0.0, 0.9) : 0;
  route.correlation_time = (1 + correlation) / (1 - correlation);
  return route;
}

}  // namespace inandout
