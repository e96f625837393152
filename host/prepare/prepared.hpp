#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host/common/progress.hpp"
#include "inandout/body.hpp"
#include "inandout/target.hpp"
#include "kernels/sparse_rows.hpp"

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

  /// A large sparse body stays in slack coordinates, in which every offset is 1. Its matrices have these
  /// patterns, and `log_jacobian` is left to the planner, as only a volume needs it.
  Pattern normal_pattern = {}, basis_pattern = {};

  bool is_sparse() const { return basis_pattern.is_sparse(); }
  Rows normal_rows() const { return {normals, dimension, &normal_pattern}; }
  Rows basis_rows() const { return {basis, dimension, &basis_pattern}; }
  int facets() const { return static_cast<int>(offsets.size()); }
  int variables() const { return static_cast<int>(shift.size()); }
};

/// One bound of a variable or, counting on from the last variable, of a constraint.
struct Limit {
  int quantity = 0;
  bool upper = false;
};

/// Only tests ask for the sparse form.
enum class Form { automatic, dense, sparse };

struct Prepared;

/// The dense form of a sparse body, once a job has needed it.
struct DenseForm {
  std::timed_mutex mutex;
  std::shared_ptr<const Prepared> body;

  /// Null also while another thread is rounding it.
  std::shared_ptr<const Prepared> finished() {
    const std::unique_lock lock(mutex, std::try_to_lock);
    return lock ? body : nullptr;
  }
};

/// What `Body` holds. For a bounded dense body the unit ball is close to the largest ellipsoid inside the
/// frame, and the least offset is 1. An unbounded body's frame is rounded only near its origin. A point has a
/// frame of dimension 0.
struct Prepared {
  Polytope polytope;
  Status status = Status::empty;
  std::string diagnosis;
  Frame frame;
  std::vector<Limit> limits;  ///< where each facet comes from
  std::string caveat;
  std::shared_ptr<DenseForm> dense = std::make_shared<DenseForm>();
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
  /// A sparse frame is not turned to the target's axes, so the density has the factor exp(-|coupling z|^2 /
  /// 2).
  SparseRows coupling = SparseRows();  // NOLINT(readability-redundant-member-init): it may be left out
};

/// Throws `InputError` where the body is empty, the target is malformed, or its integral is infinite.
ShapedTarget shape_target(const Prepared& body, const Target& target, const Progress& progress);

}  // namespace inandout
