#pragma once

#include "inandout/sample.hpp"
#include "kernels/batch.hpp"

namespace inandout {

/// Refuses a step size or trial limit that is out of range, or that the walk has no use for.
void check_step_options(Walk walk, const SampleOptions& options);

/// Moves the chains off the origin, and sets the step parameters that the options give or that covers the
/// most ground.
void tune(Batch& batch, int facets, const SampleOptions& options);

/// The pace's step as `SampleOptions::step_size` states it.
double step_size_of(Walk walk, const StepParameters& parameters);

}  // namespace inandout
