// The choices made before any chain moves. They depend on the job alone, so that a seed fixes the result.
#pragma once

#include <memory>

#include "host/common/progress.hpp"
#include "host/plan/placement.hpp"
#include "host/prepare/prepared.hpp"
#include "inandout/run.hpp"
#include "kernels/batch.hpp"

namespace inandout {

/// The frame's facets alone, with the uniform target and no map back.
Problem facets_of(const Frame& frame);

/// Resolves `Walk::automatic` to the walk that serves any such body, and refuses a walk that cannot serve the
/// target.
Walk choose_walk(const RunOptions& options, const Frame& frame);

std::uint64_t choose_seed(const RunOptions& options);

/// Roughly the arithmetic for one independent point.
double operations_per_sample(Walk walk, const Frame& frame);

int choose_chains(const Placement& placement, Walk walk, const Frame& frame, std::int64_t rows);
/// The most chains that a GPU is given by default, so that the rows on their way to the host take 1 GiB.
int most_gpu_chains(int variables);

std::unique_ptr<Batch> make_batch(const Problem& problem, const BatchSpec& spec, const Placement& placement);

}  // namespace inandout
