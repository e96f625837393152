#include "kernels/walks/in_and_out/cooling.hpp"

#include <algorithm>
#include <cmath>

namespace inandout {
namespace {

constexpr double best_moving_share = 0.3;
/// A coordinate's variance in a rounded body is at least about this.
constexpr double rounded_variance = 1.0 / 3;
constexpr double last_precision = 0.1;
constexpr int max_rounds_per_phase = 32;

/// The precision of a Gaussian at the origin that a rounded body holds at least half of.
double narrow_precision(int dimension, int facets) {
  // The first bound is from the unit ball, and the second from the sum of the facets' tails.
  return std::min<double>(dimension, 2 * std::log(facets + 2.0));
}

}  // namespace

double steer_step_size(Batch& batch, int steps) {
  const Counters before = batch.counters();
  batch.advance(steps);
  const double moving_share =
      1 - static_cast<double>((batch.counters() - before).rejections) / steps / batch.chains();
  StepParameters parameters = batch.parameters();
  const double gained = 2.0 * parameters.step * parameters.step * moving_share * steps;
  parameters.step =
      std::min(parameters.step * static_cast<float>(std::exp(2 * (moving_share - best_moving_share))), 4.0F);
  batch.set_parameters(parameters);
  return gained;
}

std::int64_t spread_out(Batch& batch, double variance) {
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

void cool(Batch& batch, int facets) {
  const double first_precision = narrow_precision(batch.dimension(), facets);
  // As h grows, a step forgets its start and becomes rejection sampling from the Gaussian.
  batch.retarget({static_cast<float>(first_precision)});
  batch.set_parameters({1e3F, 64});
  batch.advance(1);

  batch.set_parameters({2.0F / static_cast<float>(batch.dimension()), 2});
  const int least_steps = std::max(4, 256 / batch.chains());
  int steps = least_steps;
  for (double precision = first_precision / 2; precision > 0;
       precision = precision < last_precision ? 0 : precision / 2) {
    batch.retarget({static_cast<float>(precision)});
    // Long enough to spread into the wider law, in about four rounds.
    const double goal = std::min(1 / precision, rounded_variance) / 2;
    double gained = 0;
    for (int round = 0; round < max_rounds_per_phase && gained < goal; ++round) {
      const double gain = steer_step_size(batch, steps);
      gained += gain;
      steps =
          std::max(least_steps, static_cast<int>(steps * (gain > 0 ? std::min(goal / 4 / gain, 4.0) : 1)));
    }
  }
  batch.retarget({});
}

}  // namespace inandout
