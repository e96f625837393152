#pragma once

#include "host/prepare/region.hpp"
#include "host/prepare/sparse_region.hpp"

namespace inandout::prepare {

/// Moves the origin, which may start outside, near to the minimum of the potential less the sum of the
/// logarithms of the slacks, and returns the Cholesky factor of that function's Hessian there. Returns
/// nothing if no minimum was reached, or once a slack has grown or shrunk by the factor `most_change`: there
/// may be none.
std::optional<Matrix> find_centre(Region& region, const Progress& progress, double most_change = infinity);
bool find_centre(SparseRegion& region, const Progress& progress, double most_change = infinity);

}  // namespace inandout::prepare
