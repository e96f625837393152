#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/common/progress.hpp"
#include "inandout/body.hpp"
#include "inandout/target.hpp"

namespace inandout {

class Oracle;

/// Coordinates z in which a body is the full-dimensional set normals z <= offsets, and the map back
/// x = shift + basis z. Matrices are stored row by row. A fixed variable's row of `basis` is exactly 0.
struct Frame {
  int dimension = 0;
  std::vector<double> normals;  ///< facets x dimension, rows of unit length
  std::vector<double> offsets;  ///< all positive: the origin is inside
  std::vector<double> basis;    ///< variables x dimension
  std::vector<double> shift;
  double log_jacobian = 0;  ///< ln of the Euclidean volume, in x, of a unit cube in z

  /// Set for a body known by membership alone. It then has no normals, and holds the unit ball.
  std::shared_ptr<const Oracle> oracle;

  int facets() const { return static_cast<int>(offsets.size()); }
  int variables() const { return static_cast<int>(shift.size()); }
};

/// One bound of a variable or, counting on from the last variable, of a constraint.
struct Limit {
  int quantity = 0;
  bool upper = false;
};

/// What `Body` holds. For a bounded body the unit ball is close to the largest ellipsoid inside the frame,
/// and the least offset is 1. An unbounded body's frame is rounded only near its origin. A point has a
/// frame of dimension 0.
struct Prepared {
  Polytope polytope;
  Status status = Status::empty;
  std::string diagnosis;
  Frame frame;
  std::vector<Limit> limits;  ///< where each facet comes from
  std::string caveat;
};

/// A target in a frame rounded for it, so that its spread is near 1 in every direction. Its density in z
/// is exp(log_density - slope . z - sum of precision z^2 / 2), and the least offset is at least 1.
struct ShapedTarget {
  Frame frame;
  std::vector<double> precision;  ///< one for each coordinate, each at most about 3
  std::vector<double> slope;
  /// At z = 0: of exp(-slope . x) for an exponential, and for a Gaussian of its density on the affine hull,
  /// normalised there.
  double log_density = 0;
};

/// Throws `InputError` where the body is empty, the target is malformed, or its integral is infinite.
ShapedTarget shape_target(const Prepared& body, const Target& target, const Progress& progress);

}  // namespace inandout
