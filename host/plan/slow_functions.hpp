#pragma once

#include "kernels/sparse_rows.hpp"

namespace inandout {

/// For sparse facets in slack coordinates, adds the linear functions that sweeps are likely to mix most
/// slowly: a few that involve all the axes, and then the most hemmed-in axes. Returns the sweeps in which the
/// slowest falls by a factor e, at least 1. Both come from the Gaussian whose precision is the barrier's
/// Hessian.
double list_slow_functions(const Rows& speeds, SparseRows& functions);

}  // namespace inandout
