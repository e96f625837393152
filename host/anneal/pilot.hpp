#pragma once

#include <cstdint>
#include <vector>

#include "host/anneal/family.hpp"

namespace inandout {

/// A stretch of the schedule, over which the chains keep one way of moving.
struct Stretch {
  double from;
  double to;
  double length;        ///< in n stages, it adds a variance of length^2 / n to ln weight
  double least_stages;  ///< that keep a chain which lingers in a tail or a corner from outweighing the rest
  StepParameters parameters;
  std::int64_t steps;  ///< after each stage
};

struct Route {
  std::vector<Stretch> stretches;
  double length = 0;

  /// The variance of ln weight, times the number of stages.
  double difficulty() const { return length * length; }
};

/// Lays out the schedule with chains that start at exact points of the first law. They play no part in the
/// estimate, since a schedule that is adapted to the chains it weighs is biased.
/// For `sweeps`, see `WalkDescriptor::follow`.
Route plan_route(const LawFamily& family, Batch& pilot, double first_parameter, std::int64_t sweeps);

}  // namespace inandout
