#include "host/oracle/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inandout/error.hpp"

namespace inandout::oracle {
namespace {

/// A map has dimension^2 entries, and rounding takes about dimension^5 operations.
constexpr std::size_t most_variables = 1000;

}  // namespace

Polytope named_space(std::size_t variables, const RoundingOptions& options) {
  if (variables < 1 || variables > most_variables)
    throw InputError(fmt::format("there are {} variables, but an oracle must have from 1 to {}", variables,
                                 most_variables));
  if (!options.names.empty() && options.names.size() != variables)
    throw InputError(fmt::format("there are {} names for {} variables", options.names.size(), variables));
  Polytope space(variables);
  for (std::size_t j = 0; j < options.names.size(); ++j) space.variables[j].name = options.names[j];
  return space;
}

void require_finite(const std::vector<double>& values, std::string_view name) {
  if (const auto bad = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
      bad != values.end())
    throw InputError(fmt::format("the {} holds {} at entry {}", name, *bad, bad - values.begin() + 1));
}

}  // namespace inandout::oracle
