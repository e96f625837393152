// What the walks that propose a point and ask whether it is inside share on the host.
#pragma once

#include <vector>

#include "kernels/batch.hpp"

namespace inandout {

/// Up to here a GPU thread keeps a whole chain in its registers.
inline constexpr int most_register_dimensions = 32;

WalkCost trial_cost(const Problem& problem, double steps_per_sample);

/// Searches from the step `start`, over rising trial limits, for the parameters that cover the most ground
/// for each query, and sets them. Those that are `given` are kept.
void tune_trials(Batch& batch, float start, std::vector<int> trial_limits, const StepParameters& given);

}  // namespace inandout
