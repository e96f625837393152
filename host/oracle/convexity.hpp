// Probes that can refute what the user says of a function. They cannot prove it.
#pragma once

#include "host/oracle/mapped_oracle.hpp"

namespace inandout::oracle {

/// Asks along lines, in the map's directions and out past the outer radius, and between the points where
/// they leave the set. Throws `InputError` where the answers contradict convexity or either radius.
void probe_set(const BatchMembership& contains, const Bounds& bounds, const AffineMap& map,
               const Progress& progress);

/// Asks about points between pairs of these, which are in the set, and throws `InputError` if one is outside.
void probe_segments(const BatchMembership& contains, const Matrix& points, int segments);

/// Evaluates the potential along lines, near and far, and follows it downhill from afar in case there is
/// another mode. Throws `InputError` where it is not convex. The map is that of the epigraph.
void probe_potential(const BatchPotential& potential, const AffineMap& map, const Progress& progress);

}  // namespace inandout::oracle
