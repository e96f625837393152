#include "inandout/polytope.hpp"

#include <fmt/format.h>

#include "inandout/error.hpp"

namespace inandout {

Polytope::Polytope(std::size_t variable_count) : variables(variable_count) {
  for (std::size_t j = 0; j < variable_count; ++j) variables[j].name = fmt::format("x{}", j + 1);
}

void Polytope::add_inequality(std::span<const double> row, double bound) {
  Constraint constraint;
  constraint.name = fmt::format("row {}", constraints.size() + 1);
  if (row.size() != variables.size())
    throw InputError(fmt::format("{} has {} coefficients, but there are {} variables", constraint.name,
                                 row.size(), variables.size()));
  for (std::size_t j = 0; j < row.size(); ++j)
    if (row[j] != 0) constraint.terms.push_back({static_cast<int>(j), row[j]});
  constraint.upper = bound;
  constraints.push_back(std::move(constraint));
}

void Polytope::add_equality(std::span<const double> row, double value) {
  add_inequality(row, value);
  constraints.back().lower = value;
}

std::vector<std::string> Polytope::names() const {
  std::vector<std::string> result;
  result.reserve(variables.size());
  for (const Variable& variable : variables) result.push_back(variable.name);
  return result;
}

}  // namespace inandout
