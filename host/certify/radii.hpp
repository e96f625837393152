#pragma once

#include "host/certify/plan.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout::certify {

/// Proves how far the bounded polytope of a frame reaches from the origin. Every bound is read off
/// multipliers that are checked afterwards, so a search that converges badly can only make it looser.
Extent prove_extent(const Frame& frame, const Progress& progress);

}  // namespace inandout::certify
