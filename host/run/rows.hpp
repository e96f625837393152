// What ordinary and certified sampling both do with rows.
#pragma once

#include <span>

#include "host/prepare/prepared.hpp"
#include "inandout/sink.hpp"

namespace inandout {

/// Throws if one of the rows misses a constraint by more than 1e-9 of its size.
void check_feasible(const Polytope& polytope, const Frame& frame, std::span<const double> rows);

/// Writes the rows of a body that is a point.
void repeat_point(const Frame& frame, std::int64_t rows, Sink& sink, const Progress& progress);

}  // namespace inandout
