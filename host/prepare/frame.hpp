#pragma once

#include "host/prepare/matrix.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout::prepare {

/// The frame of the map x = shift + basis z, with a facet for each limit. The facets are worked out afresh
/// from the polytope and the map, so that errors made while finding the map cannot put a point outside.
/// Throws `InputError` where doubles are too coarse to tell a facet from the centre.
Frame frame_of(const Polytope& polytope, const std::vector<Limit>& limits, Vector shift, Matrix basis,
               double log_jacobian);

/// The distance to the nearest facet; infinite if there is none.
double least_offset(const Frame& frame);

/// Makes `length` the new unit of z.
void rescale(Frame& frame, double length);

/// Throws the `InputError` that says double precision cannot decide the dimension near this limit.
[[noreturn]] void refuse_as_too_thin(const Polytope& polytope, Limit limit);

}  // namespace inandout::prepare
