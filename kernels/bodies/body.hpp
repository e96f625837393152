// What the kernels know of a body.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "kernels/launch.hpp"
#include "kernels/sparse_rows.hpp"

namespace inandout {

class CertifiedWalker;

/// What a walk may ask of a body. A body that answers one kind of query answers those before it too.
enum class Query { membership, facets };

struct BodyTraits {
  Query answers;
  int cost_in_facets;  ///< a membership query costs as much as in a polytope with this many
  bool concurrent;     ///< else only the calling thread may ask
  bool runs_on_gpu;
};

/// The descriptor of every kind of body but dense facets, which the fused kernels read for themselves.
/// Points are in the coordinates z of a frame, and the body holds the unit ball.
class Oracle {
 public:
  virtual ~Oracle() = default;
  virtual BodyTraits traits() const = 0;
  /// Sets `inside` for each point, on the host.
  virtual void contains(std::span<const double> points, std::span<std::uint8_t> inside) const = 0;
  /// For the current GPU; see kernels/bodies/membership/rules.cuh for the number of a trial rule.
  virtual std::unique_ptr<Walker> make_gpu_walker(int rule) const = 0;
  virtual std::unique_ptr<CertifiedWalker> make_gpu_certified_walker() const = 0;
};

/// A rounded body, normals z <= offsets with every offset at least 1, its target, and the map back
/// x = shift + basis z. Matrices are stored row by row. A batch copies what it needs.
struct Problem {
  int dimension = 0;
  std::span<const double> normals, offsets;
  std::span<const double> precision, slope;  ///< both empty for the uniform target
  std::span<const double> basis, shift;
  std::span<const double> lower, upper;  ///< of the variables, where they are known
  const Oracle* oracle = nullptr;  ///< where set, it alone decides membership, and must outlive the batch
  /// Where these are sparse, only a walk along axes serves.
  const Pattern* normal_pattern = nullptr;
  const Pattern* basis_pattern = nullptr;
  /// A sparse body's target may have |coupling z|^2 / 2 in its potential too.
  std::span<const double> coupling;
  const Pattern* coupling_pattern = nullptr;

  Rows coupling_rows() const { return {coupling, dimension, coupling_pattern}; }
  Rows normal_rows() const { return {normals, dimension, normal_pattern}; }
  Rows basis_rows() const { return {basis, dimension, basis_pattern}; }
  bool is_sparse() const { return normal_rows().is_sparse(); }
  int facets() const { return static_cast<int>(offsets.size()); }
  int variables() const { return static_cast<int>(shift.size()); }
  BodyTraits body() const {
    return oracle != nullptr ? oracle->traits() : BodyTraits{Query::facets, facets(), true, true};
  }
};

}  // namespace inandout
