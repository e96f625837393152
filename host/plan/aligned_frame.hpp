#pragma once

#include "host/common/progress.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout {

/// The frame turned so that d of its facets form a triangular matrix, or for a product of bodies a block
/// diagonal one. A walk that is the same in every direction loses nothing, and its oracle can skip the zeros.
Frame aligned_frame(Frame frame, const Progress& progress);

}  // namespace inandout
