#include "host/anneal/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "host/anneal/increments.hpp"
#include "host/plan/planner.hpp"
#include "host/prepare/matrix.hpp"
#include "inandout/error.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

constexpr double stretch_length = 0.7;
constexpr int max_stretches = 20000;
constexpr int max_watched_chains = 128;
/// The ball is dropped once it is this much wider than any point seen.
constexpr double ball_clearance = 1.5;
/// The most that one stay in a corner or a tail may add to a chain's ln weight. Weights that are rarely but
/// greatly raised come out low as a rule, with a spread that does not show it.
constexpr double largest_gain = 0.25;
/// A stay that the pilot no longer sees has only become rare. This share of it is still allowed for.
constexpr double excursion_memory = 0.6;
/// Of ln weight, over all the rest of the way.
constexpr double spread_near_target = 0.05;
constexpr int least_last_halvings = 2;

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

  /// What a stretch would add to each ln weight at the rate at which it starts. Taken in one stage, a ball's
  /// would add far less, as it outgrows most rays at once.
  std::vector<double> increments(double from, double to) const {
    constexpr double share = 1e-3;
    std::vector<float> moved = points_;
    std::vector<double> values(count_);
    for (std::size_t chain = 0; chain < values.size() && to < infinity; ++chain)
      values[chain] = reweigh({schedule_, from, std::lerp(from, to, share)}, &moved[chain * width_], width_,
                              gauges_[chain]) /
                      share;
    return values;
  }

  double length(double from, double to) const {
    const Eigen::ArrayXd values = prepare::view(increments(from, to));
    return std::sqrt((values - values.mean()).square().sum() / (count_ - 1));
  }

  /// The mean over the body's own coordinates.
  double variance() const {
    const prepare::Matrix own = prepare::points_of(points_, width_).leftCols(dimension_);
    return (own.rowwise() - own.colwise().mean().eval()).squaredNorm() / (count_ - 1) / dimension_;
  }

  double largest_norm() const { return prepare::points_of(points_, width_).rowwise().norm().maxCoeff(); }

 private:
  Schedule schedule_;
  int width_;
  int dimension_;
  int count_;
  std::vector<float> points_;
  std::vector<float> gauges_;
};

double next_parameter(const LawFamily& family, const Snapshot& now, double from, double largest_norm) {
  // Increments are proportional to the fall. The spread grows as the law widens, so at most half goes at
  // once.
  if (family.schedule() != Schedule::balls)
    return from * std::max(1 - stretch_length / now.length(from, 0), 0.5);
  if (from > ball_clearance * largest_norm) return infinity;
  // A ray gains at the rate d or not at all, so the spread is at most d / 2 times the growth.
  return from * (1 + std::min(2 * stretch_length / family.target().frame.dimension, 0.1));
}

class Pilot {
 public:
  Pilot(const LawFamily& family, Batch& batch, std::int64_t sweeps)
      : family_(family),
        batch_(batch),
        sweeps_(sweeps),
        gauges_(facets_of(family.target().frame)),
        now_(family, gauges_, batch) {
    batch.set_parameters(
        {static_cast<float>(3 * std::sqrt(now_.variance())) / static_cast<float>(batch.dimension()),
         batch.walk().standard_parameters(batch.dimension()).max_trials});
  }

  Route plan(double from) {
    while (from != family_.end()) {
      if (route_.stretches.size() == max_stretches)
        throw NotConverged("the schedule does not reach the target");
      from = explore(from);
    }
    return std::move(route_);
  }

 private:
  /// Measures the stretch that starts here, and returns where it ends.
  double explore(double from) {
    batch_.retarget(family_.stage(from));
    const std::int64_t steps = batch_.walk().follow(batch_, now_.variance(), sweeps_);
    look();
    const double to = next_parameter(family_, now_, from, largest_norm_);
    Increments increments;
    while (!increments.are_enough()) {
      // A stage does more than walk, where it turns the exponential schedule's height.
      if (family_.schedule() == Schedule::exponential) batch_.weigh({family_.schedule(), from, from});
      batch_.advance(steps);
      look();
      increments.add(now_.increments(from, to));
    }
    add({from, to, increments.length(), 0, batch_.parameters(), steps}, increments.largest_excursion());
    if (family_.end() == 0 && increments.spread() * to / (from - to) < spread_near_target)
      return approach_target();
    batch_.weigh({family_.schedule(), from, to});
    return to;
  }

  /// The chains see no more change in the law, but a tail that they have not reached may still be opening.
  /// One stage to the end could give a chain in it any weight, so the parameter goes on halving.
  double approach_target() {
    for (int halving = 1; route_.stretches.back().to > 0; ++halving) {
      Stretch next = route_.stretches.back();
      next.from = next.to;
      next.to = halving > least_last_halvings && excursion_ < largest_gain ? 0 : next.from / 2;
      next.length *= (next.from - next.to) / (route_.stretches.back().from - next.from);
      add(next, 0);
    }
    return 0;
  }

  void add(Stretch stretch, double excursion) {
    excursion_ = std::max(excursion, excursion_memory * excursion_);
    stretch.least_stages = std::max(std::ceil(excursion_ / largest_gain), 1.0);
    route_.stretches.push_back(stretch);
    route_.length += stretch.length;
  }

  void look() {
    now_ = Snapshot(family_, gauges_, batch_);
    if (family_.schedule() == Schedule::balls) largest_norm_ = std::max(largest_norm_, now_.largest_norm());
  }

  const LawFamily& family_;
  Batch& batch_;
  std::int64_t sweeps_;
  Gauges gauges_;
  Snapshot now_;
  Route route_;
  double largest_norm_ = 0;
  double excursion_ = 0;
};

}  // namespace

Route plan_route(const LawFamily& family, Batch& pilot, double first_parameter, std::int64_t sweeps) {
  return Pilot(family, pilot, sweeps).plan(first_parameter);
}

}  // namespace inandout
