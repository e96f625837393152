#include "host/formats/linear_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {

int LinearProgram::add_variable(std::string_view name, std::size_t line) {
  const auto [entry, is_new] = index_.try_emplace(name, static_cast<int>(index_.size()));
  if (is_new) {
    source_.check_size(index_.size(), 0, line);
    polytope.variables.push_back({std::string(name), 0, infinity});
  }
  return entry->second;
}

std::optional<int> LinearProgram::find_variable(std::string_view name) const {
  const auto entry = index_.find(name);
  return entry == index_.end() ? std::nullopt : std::optional(entry->second);
}

Polytope LinearProgram::finish(const ReadOptions& options) && {
  if (polytope.variables.empty()) source_.fail("the model has no variables");
  for (Constraint& constraint : polytope.constraints) settle(constraint, source_);
  for (Variable& variable : polytope.variables) settle(variable, source_);
  refuse_split_fluxes();
  if (!options.relax_integers && !integers_.empty()) refuse_integers();
  return std::move(polytope);
}

/// cobrapy names the backward part of the flux v as v_reverse_ and five hexadecimal digits. Merging the parts
/// again is unsafe, since solvers rename some variables when they write a file.
void LinearProgram::refuse_split_fluxes() const {
  constexpr std::string_view mark = "_reverse_";
  constexpr std::size_t hash_length = 5;
  for (const Variable& variable : polytope.variables) {
    const std::string_view name = variable.name;
    const std::size_t at = name.rfind(mark);
    if (at == std::string_view::npos || variable.upper == 0) continue;
    const std::string_view hash = name.substr(at + mark.size());
    if (hash.size() == hash_length && hash.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
        find_variable(name.substr(0, at)))
      source_.fail(fmt::format(
          "cobrapy has split each flux into a forward and a reverse part, such as {} and {}, and a sample of "
          "the parts is not uniform in the fluxes. Save the model as SBML, JSON or .mat, or in Python pass "
          "the model itself, which keeps added constraints",
          shown(name.substr(0, at)), shown(name)));
  }
}

void LinearProgram::refuse_integers() const {
  constexpr std::size_t listed = 5;
  std::vector<std::string> names;
  for (const int variable : integers_)
    if (names.size() < listed) names.push_back(shown(polytope.variables[variable].name));
  const std::size_t others = integers_.size() - names.size();
  source_.fail(
      fmt::format("integer variables make the set not convex: {}{}. To treat them as continuous, use "
                  "--relax-integers (relax_integers in the library)",
                  fmt::join(names, ", "), others > 0 ? fmt::format(" and {} more", others) : ""));
}

}  // namespace inandout::formats
