#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace inandout {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Limits on the size of a polytope; readers and `Body` refuse anything larger.
inline constexpr std::size_t max_variables = 1'000'000;
inline constexpr std::size_t max_constraints = 2'000'000;

struct Variable {
  std::string name;
  double lower = -infinity;
  double upper = infinity;
  double objective = 0;  ///< coefficient in the objective, if the model has one
};

struct Term {
  int variable;
  double coefficient;
};

/// lower <= sum of the terms <= upper; an equality where the two agree.
struct Constraint {
  std::string name;  ///< how messages refer to it, such as "row 3 (line 7)" or a metabolite's id
  std::vector<Term> terms;
  double lower = -infinity;
  double upper = infinity;
};

/// A set cut out by linear constraints, as the user states it: possibly flat, empty or unbounded.
struct Polytope {
  std::vector<Variable> variables;
  std::vector<Constraint> constraints;
  bool maximise = true;           ///< the sense of the objective
  double objective_constant = 0;  ///< the objective's value where all variables are 0
  /// The model's objective is quadratic and cannot be used. Its coefficients are left at 0.
  bool quadratic_objective = false;
  /// What a reader assumed or left out, in sentences for the user. A saved body does not keep them.
  std::vector<std::string> notes;

  Polytope() = default;
  /// All of space, with variables named x1, x2, ...
  explicit Polytope(std::size_t variable_count);

  /// Adds row . x <= bound.
  void add_inequality(std::span<const double> row, double bound);
  /// Adds row . x = value.
  void add_equality(std::span<const double> row, double value);

  std::vector<std::string> names() const;
};

}  // namespace inandout
