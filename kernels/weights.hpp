// The importance weights of annealing, shared by both back ends.
#pragma once

#include <algorithm>
#include <cmath>

#include "inandout/point.hpp"
#include "inandout/schedule.hpp"

namespace inandout {

/// A change of the schedule's parameter.
struct Transition {
  Schedule schedule;
  double from;
  double to;
};

/// In the exponential schedule, a point's last coordinate w stands for the height t = 1 + w lift_scale(d).
/// The scale gives w about the spread of the other d coordinates.
INANDOUT_HOST_DEVICE inline double lift_scale(int dimension) {
  return 1 / std::sqrt(static_cast<double>(dimension));
}

/// The share of a circle whose multiples spread most evenly round it.
inline constexpr double golden_turn = 0.6180339887498949;

/// In four sums, which a CPU adds at once.
INANDOUT_HOST_DEVICE inline double squared_norm_of(const float* point, int dimension) {
  float sums[4] = {};
  int j = 0;
  for (; j + 4 <= dimension; j += 4)
    for (int k = 0; k < 4; ++k) sums[k] += point[j + k] * point[j + k];
  double sum = (static_cast<double>(sums[0]) + sums[1]) + (static_cast<double>(sums[2]) + sums[3]);
  for (; j < dimension; ++j) sum += point[j] * point[j];
  return sum;
}

/// Carries a point from one law to the next, and returns the logarithm of the factor on its weight.
/// Only `balls` reads the point's gauge.
INANDOUT_HOST_DEVICE inline double reweigh(const Transition& step, float* point, int dimension,
                                           double gauge) {
  if (step.schedule == Schedule::exponential) {
    // The height above the cone's wall is exponential at any z, so it is rescaled and adds no variance.
    const int d = dimension - 1;
    float wall = 0;
    for (int j = 0; j < d; ++j) wall = std::max(wall, std::abs(point[j]));
    const double above = std::max(1 + point[d] * lift_scale(d) - wall, 0.0);
    // The walk changes it only slowly. Turning its quantile round a circle keeps its law.
    const double quantile = std::exp(-above * step.from) + golden_turn;
    const double turned = -std::log(quantile > 1 ? quantile - 1 : quantile);
    if (step.to > 0) point[d] = static_cast<float>((wall + turned / step.to - 1) / lift_scale(d));
    return (step.from - step.to) * wall;
  }

  const double squared_norm = squared_norm_of(point, dimension);
  if (step.schedule == Schedule::gaussian) return (step.from - step.to) * squared_norm / 2;

  // Each ray of the smaller body is stretched over the same ray of the larger one.
  const double reach = std::sqrt(squared_norm) / gauge;
  const double stretch = reach > step.from ? std::min(reach, step.to) / step.from : 1;
  for (int j = 0; j < dimension; ++j) point[j] *= static_cast<float>(stretch);
  return dimension * std::log(stretch);
}

/// Sums of weights and of their squares, scaled by the largest so that nothing overflows.
struct WeightSums {
  double count = 0;
  double log_scale = -1e300;
  double sum = 0;
  double squares = 0;

  INANDOUT_HOST_DEVICE static WeightSums of(double log_weight) { return {1, log_weight, 1, 1}; }

  INANDOUT_HOST_DEVICE WeightSums operator+(const WeightSums& other) const {
    const double top = std::max(log_scale, other.log_scale);
    const double mine = std::exp(log_scale - top);
    const double theirs = std::exp(other.log_scale - top);
    return {count + other.count, top, sum * mine + other.sum * theirs,
            squares * mine * mine + other.squares * theirs * theirs};
  }

  double log_mean() const { return log_scale + std::log(sum / count); }
  double effective_count() const { return sum * sum / squares; }
  /// Of one weight, over the squared mean.
  double relative_variance() const {
    return std::max(count / effective_count() - 1, 0.0) * count / (count - 1);
  }
};

}  // namespace inandout
