#pragma once

#include <cstdint>

#include "host/prepare/prepared.hpp"
#include "kernels/batch.hpp"

namespace inandout {

struct Mixing {
  double steps = 1;  ///< between rows that are close to independent
  double rhat = 1;
};

/// Runs windows of growing length until one shows that the chains agree and have stopped drifting.
/// Throws `NotConverged` once it is plain that none will.
Mixing warm_up(Batch& batch, const Frame& frame, bool uniform);

}  // namespace inandout
