#pragma once

#include "kernels/batch.hpp"

namespace inandout {

/// Runs In-and-Out for `steps` steps, and then steers its step size toward the
/// share of moves that is about best. Returns the variance that a coordinate gained on the way.
double steer_step_size(Batch& batch, int steps);

/// Moves the chains about as far as the root of `variance`, and returns the steps that such a move takes.
std::int64_t spread_out(Batch& batch, double variance);

/// Gives In-and-Out chains a warm start by Gaussian cooling (Cousins and Vempala 2015): an exact narrow
/// Gaussian, then the proximal sampler at halving precisions. It leaves the batch at its target, with a step
/// size near the best.
void cool(Batch& batch, int facets);

}  // namespace inandout
