#include "host/formats/network.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {

void Network::add_metabolite(const std::string& id, bool balanced, std::size_t line) {
  const int row = balanced ? static_cast<int>(polytope_.constraints.size()) : unbalanced;
  if (!row_of_.emplace(id, row).second)
    source_.fail(line, fmt::format("metabolite {} is defined twice", shown(id)));
  if (balanced) polytope_.constraints.push_back({id, {}, 0, 0});
  source_.check_size(0, polytope_.constraints.size(), line);
}

void Network::add_reaction(Variable flux, std::size_t line) {
  if (flux.name.empty()) source_.fail(line, fmt::format("reaction {} has no id", reactions_.size() + 1));
  Variable& added = polytope_.variables.emplace_back(std::move(flux));
  source_.check_size(polytope_.variables.size(), 0, line);
  if (!reactions_.insert(added.name).second) fail_reaction(line, "is defined twice");
  settle(added, source_, "reaction ", line);
}

void Network::add_product(const std::string& metabolite, double amount, std::size_t line) {
  source_.tick();
  const auto row = row_of_.find(metabolite);
  if (row == row_of_.end())
    fail_reaction(line, fmt::format("uses the metabolite {}, which is not defined", shown(metabolite)));
  if (row->second == unbalanced) return;

  // A metabolite may stand on both sides of a reaction.
  std::vector<Term>& terms = polytope_.constraints[row->second].terms;
  const int reaction = static_cast<int>(polytope_.variables.size()) - 1;
  if (terms.empty() || terms.back().variable != reaction) terms.push_back({reaction, 0});
  terms.back().coefficient += amount;
  if (!std::isfinite(terms.back().coefficient))
    fail_reaction(line, fmt::format("has no finite stoichiometry for {}", shown(metabolite)));
  if (terms.back().coefficient == 0) terms.pop_back();
}

Polytope Network::finish() && {
  if (polytope_.variables.empty()) source_.fail("the model has no reactions");
  return std::move(polytope_);
}

void Network::fail_reaction(std::size_t line, std::string_view cause) const {
  source_.fail(line, fmt::format("reaction {} {}", shown(polytope_.variables.back().name), cause));
}

}  // namespace inandout::formats
