#include <fmt/format.h>

#include <cmath>

#include "host/prepare/quantities.hpp"
#include "inandout/error.hpp"

namespace inandout {

void apply_default_bound(Polytope& polytope, double bound) {
  if (!(bound > 0 && std::isfinite(bound)))
    throw InputError(fmt::format("the default bound is {}, but must be positive and finite", bound));
  for (int j = 0; j < std::ssize(polytope.variables); ++j) {
    const Variable& variable = polytope.variables[j];
    const bool too_low = variable.lower == -infinity && variable.upper < -bound;
    if (too_low || (variable.upper == infinity && variable.lower > bound))
      throw InputError(fmt::format("the default bound {} leaves no room for {}; give a larger one", bound,
                                   prepare::describe(polytope, {{j, too_low}})));
  }
  for (Variable& variable : polytope.variables) {
    if (variable.lower == -infinity) variable.lower = -bound;
    if (variable.upper == infinity) variable.upper = bound;
  }
}

}  // namespace inandout
