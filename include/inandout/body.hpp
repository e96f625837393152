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

struct Prepared;

/// A polytope reduced to its affine hull and rounded, or a rounded body from inandout/oracle.hpp. Immutable,
/// and cheap to copy.
class Body {
 public:
  /// Prepares the polytope. An empty or unbounded one is no error: see `status`. Throws `InputError`
  /// if it is malformed, too large, or too thin for double precision.
  explicit Body(Polytope polytope, const Control& control = {});

  /// Whether the file was written by `save`, judged by its first bytes.
  static bool is_saved(const std::filesystem::path& path);
  static Body load(const std::filesystem::path& path);
  void save(const std::filesystem::path& path) const;

  const Polytope& polytope() const;
  Status status() const;
  /// For an empty body, a few constraints that conflict; for an unbounded one, a variable that can grow.
  const std::string& diagnosis() const;
  /// Empty, unless constraints that meet only to within rounding were taken for equalities. Show it to the
  /// user.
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
void restrict_objective(Polytope& polytope, double fraction, const Control& control = {});

}  // namespace inandout
