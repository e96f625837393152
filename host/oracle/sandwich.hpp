#pragma once

#include "host/oracle/mapped_oracle.hpp"
#include "kernels/bodies/norm_balls/norm_set.hpp"

namespace inandout::oracle {

/// A map whose unit ball is inside a set, and the radius there of a ball around the set.
struct Sandwich {
  AffineMap map;
  double outer_radius = 0;
};

/// Finds one for a set that lies within `radius` of the origin; with an infinite radius, the set's norm
/// blocks must bound it. Throws `InputError` where they do not, or where it has no interior.
Sandwich find_sandwich(const NormSet& set, double radius, const Progress& progress);

}  // namespace inandout::oracle
