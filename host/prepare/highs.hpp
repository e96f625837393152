#pragma once

#include "host/prepare/hull.hpp"

namespace inandout::prepare {

/// The place of each quantity at the vertex where HiGHS stops when it maximises the sum of `gain`; empty if
/// it gives none. HiGHS works to absolute tolerances, so this is only a guess, to start an exact search from.
std::vector<Place> guess_optimal_vertex(const Polytope& polytope, const std::vector<Term>& gain,
                                        const Progress& progress);

}  // namespace inandout::prepare
