#pragma once

#include "host/oracle/mapped_oracle.hpp"

namespace inandout::oracle {

/// For each axis of the map, about how far the body reaches along it on its shorter side, within
/// [least, most]. The points at that distance were seen to be inside; 0 where none was.
Vector axis_reaches(const Membership& membership, const AffineMap& map, double least, double most);

struct RoundingJob {
  /// The law is exp(-w) for the last coordinate w, and not uniform.
  bool lifted = false;
  /// In the starting map, which must then be that of a ball. A sample beyond it is an `InputError`.
  double outer_radius = infinity;
};

/// Takes a map whose origin is inside the body, and returns one in which the law's covariance is nearly a
/// multiple of the identity, and the unit ball is inside.
AffineMap round_by_samples(const Membership& membership, const AffineMap& start, const RoundingJob& job,
                           const RoundingOptions& options, const Progress& progress);

/// The body of a membership function that holds the map's unit ball, and has this extent there.
Body bounded_body(const Membership& membership, const AffineMap& map, const certify::Extent& extent,
                  Polytope polytope, const Frame* embedding, const RoundingOptions& options,
                  const Progress& progress);

/// All of space, with the options' names. Refuses too many variables, or the wrong number of names.
Polytope named_space(std::size_t variables, const RoundingOptions& options);

}  // namespace inandout::oracle
