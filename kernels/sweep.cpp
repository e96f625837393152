#include "kernels/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/tables.hpp"

namespace inandout {
namespace {

/// What a step costs beside its crossings, in crossings.
constexpr double step_overhead = 10;
/// Added to the squared sum of speeds, for the slow modes that span many axes, which more turns do not help.
constexpr double shared_slowness = 12;
constexpr double most_mean_turns = 4;
/// Extra turns must promise this gain.
constexpr double least_gain = 1.3;

}  // namespace

Sweep::Sweep(const Problem& problem) : turns(problem.dimension, 1) {
  const int d = problem.dimension;
  std::vector<double> counts(d);
  std::vector<double> slowness(d);
  for (int i = 0; i < problem.facets(); ++i)
    problem.normal_rows().for_each_entry(i, [&, scale = 1 / problem.offsets[i]](int axis, double entry) {
      counts[axis] += std::abs(entry) * scale > negligible_speed ? 1 : 0;
      slowness[axis] += std::abs(entry) * scale;
    });
  for (double& sum : slowness) sum *= sum;
  for (std::size_t i = 0; i < problem.coupling_rows().count(); ++i)
    problem.coupling_rows().for_each_entry(i, [&](int axis, double entry) {
      ++counts[axis];
      slowness[axis] += entry * entry;
    });
  if (d == 0) return;

  const double slowest = std::ranges::max(slowness);
  double least_work = INFINITY;
  std::vector<int> trial(d, 1);
  for (double goal = slowest;; goal /= std::numbers::sqrt2) {
    for (int j = 0; j < d && goal < slowest; ++j)
      trial[j] = std::max(1, static_cast<int>(std::lround(slowness[j] / goal)));
    const double steps = std::accumulate(trial.begin(), trial.end(), 0.0);
    const double met = std::inner_product(counts.begin(), counts.end(), trial.begin(), 0.0);
    const double work =
        (met + step_overhead * steps) * (shared_slowness + goal) * (steps > d ? least_gain : 1);
    if (steps > most_mean_turns * d) break;
    if (work < least_work && (steps > d || goal == slowest)) {
      least_work = work;
      turns = trial;
      crossings = met / steps;
    }
    if (goal < shared_slowness) break;
  }
}

}  // namespace inandout
