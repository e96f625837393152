#include "host/formats/sbml_boundary.hpp"

#include <fmt/format.h>

#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

LIBSBML_CPP_NAMESPACE_USE

/// Whether _b names a real compartment, such as blood: the model has exchange reactions without it, and
/// some of its species pass from one reaction to another.
bool is_compartment(const Model& model, const std::unordered_set<std::string>& suffixed) {
  bool has_exchange = false;
  bool passes_on = false;
  std::unordered_set<std::string> used;
  for (unsigned j = 0; j < model.getNumReactions(); ++j) {
    const Reaction& reaction = *model.getReaction(j);
    has_exchange = has_exchange || (reaction.getNumReactants() == 0) != (reaction.getNumProducts() == 0);
    const auto use = [&](const std::string& id) {
      if (suffixed.contains(id) && !used.insert(id).second) passes_on = true;
    };
    for (unsigned i = 0; i < reaction.getNumReactants(); ++i) use(reaction.getReactant(i)->getSpecies());
    for (unsigned i = 0; i < reaction.getNumProducts(); ++i) use(reaction.getProduct(i)->getSpecies());
  }
  return has_exchange && passes_on;
}

}  // namespace

Boundary find_boundary(const Model& model) {
  Boundary marked;
  std::unordered_set<std::string> suffixed;
  std::string example;
  for (unsigned i = 0; i < model.getNumSpecies(); ++i) {
    const Species& species = *model.getSpecies(i);
    if (species.getBoundaryCondition()) marked.species.insert(species.getId());
    // In M_b, the b is the whole name.
    if (!species.getId().ends_with("_b") || species.getId() == "M_b") continue;
    if (suffixed.empty()) example = shown(species.getId());
    suffixed.insert(species.getId());
  }
  if (!marked.species.empty() || suffixed.empty()) return marked;

  const std::string these =
      fmt::format("the {} species whose ids end in _b, such as {},", suffixed.size(), example);
  if (is_compartment(model, suffixed))
    return {{},
            these +
                " are balanced, as the model has exchange reactions; set boundaryCondition if they are its "
                "boundary"};
  return {std::move(suffixed),
          these + " are read as boundary species, as none is marked with boundaryCondition"};
}

}  // namespace inandout::formats
