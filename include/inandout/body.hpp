#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "inandout/control.hpp"
#include "inandout/polytope.hpp"

namespace inandout {

enum class Status { bounded, unbounded, empty, point };

std::string_view name_of(Status status);

/// How far a bound may move to make up for a solver's noise: this much of its own size or, if that is larger,
/// of 1. In a body that is smaller than 1 throughout, the body's size takes the place of 1.
inline constexpr double default_tolerance = 1e-7;

struct Prepared;

/// A polytope reduced to its affine hull and rounded, or a rounded body from inandout/oracle.hpp. Immutable,
/// and cheap to copy.
class Body {
 public:
  /// Prepares the polytope. An empty or unbounded one is no error: see `status`. Throws `InputError`
  /// if it is malformed, too large, or too thin for double precision. Where it is empty or too thin only by
  /// noise in its bounds, they are moved within `tolerance`, and `caveat` says so; 0 moves none.
  explicit Body(Polytope polytope, const Control& control = {}, double tolerance = default_tolerance);

  /// Whether the file was written by `save`, judged by its first bytes.
  static bool is_saved(const std::filesystem::path& path);
  static Body load(const std::filesystem::path& path, const Control& control = {});
  void save(const std::filesystem::path& path) const;

  /// With its bounds as repaired.
  const Polytope& polytope() const;
  Status status() const;
  /// For an empty body, a few constraints that conflict; for an unbounded one, a variable that can grow.
  const std::string& diagnosis() const;
  /// Empty, unless bounds were repaired, or constraints that meet only to within rounding were taken for
  /// equalities. Show it to the user.
  const std::string& caveat() const;
  /// The dimension of the affine hull; -1 for an empty body.
  int dimension() const;
  /// The number of inequalities left once redundant ones are removed; a large body may keep some of those.
  int facets() const;

  /// For the library's own use.
  explicit Body(std::shared_ptr<const Prepared> prepared) : prepared_(std::move(prepared)) {}
  const Prepared& prepared() const { return *prepared_; }

 private:
  std::shared_ptr<const Prepared> prepared_;
};

/// Adds the constraint that keeps the objective within `fraction` of its optimum; 1 leaves the optimal face.
/// The optimum is that of the bounds as `Body` repairs them within `tolerance`.
void restrict_objective(Polytope& polytope, double fraction, const Control& control = {},
                        double tolerance = default_tolerance);

/// Replaces each infinite bound of a variable by -bound or bound. Throws `InputError`, and changes nothing,
/// if `bound` is not positive and finite, or would cross a variable's other bound.
void apply_default_bound(Polytope& polytope, double bound);

}  // namespace inandout
