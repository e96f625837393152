#pragma once

#include "host/prepare/double_double.hpp"
#include "host/prepare/matrix.hpp"
#include "host/prepare/prepared.hpp"
#include "host/prepare/quantities.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {

/// Double precision cannot decide the dimension.
struct Undecided : InputError {
  using InputError::InputError;
};

/// Doubles are too coarse to tell a limit from the centre.
struct TooThin : Undecided {
  TooThin(const Polytope& polytope, Limit where);

  Limit limit;
};

/// A quantity's value at the point x.
DoubleDouble value_at(const Polytope& polytope, int quantity, std::span<const double> x);

/// The size of its terms, given those of the variables.
double magnitude_of(const Polytope& polytope, int quantity, const Vector& sizes);

/// The gradients of some quantities under the map x = shift + basis z.
Matrix gradients_of(const Polytope& polytope, std::span<const int> quantities, const MatrixView& basis);

/// The size of each variable over the unit ball of such a map.
Vector variable_sizes(std::span<const double> shift, const MatrixView& basis);

/// The frame of the map x = shift + basis z, with a facet for each limit. The facets are worked out afresh
/// from the polytope and the map, so that errors made while finding the map cannot put a point outside.
/// Throws `TooThin`.
Frame frame_of(const Polytope& polytope, const std::vector<Limit>& limits, std::vector<double> shift,
               const Matrix& basis, double log_jacobian);

/// Throws `Undecided` unless the map keeps every constraint whose range is fixed.
void verify_equalities(const Polytope& polytope, const std::vector<Range>& ranges,
                       std::span<const double> shift, const MatrixView& basis);

/// The same for one, given the length of its gradient under the map and the variables' sizes.
void verify_equality(const Polytope& polytope, int quantity, double bound, std::span<const double> shift,
                     const Vector& sizes, double slope);

/// The distance to the nearest facet; infinite if there is none.
double least_offset(const Frame& frame);

/// Makes `length` the new unit of z.
void rescale(Frame& frame, double length);

}  // namespace inandout::prepare
