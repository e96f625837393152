#include <fmt/format.h>
#include <sbml/SBMLTypes.h>
#include <sbml/packages/fbc/common/FbcExtensionTypes.h>
#include <sbml/util/CallbackRegistry.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <mutex>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "host/formats/network.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/sbml_boundary.hpp"
#include "host/formats/sbml_text.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

LIBSBML_CPP_NAMESPACE_USE

/// Published models break many of SBML's rules harmlessly. These are the faults after which libSBML
/// carries on with a default in place of something that shapes the polytope.
bool changes_the_model(const SBMLError& error) {
  const std::string& message = error.getMessage();
  const auto mentions = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return message.find(phrase) != std::string::npos; });
  };
  if (error.isFatal()) return true;
  // The reader itself checks the attributes that it needs.
  if (!error.isError() || error.getErrorId() == MissingXMLRequiredAttribute) return false;
  if (error.getErrorId() == XMLAttributeTypeMismatch)
    return mentions({"stoichiometry", "denominator", "boundaryCondition", "reversible"});
  if (mentions({"Attribute '"}))
    return mentions({"<speciesReference>"}) || mentions({"luxBound'", "'boundary"});
  return error.isXML() || error.getErrorId() == UnrecognizedElement || mentions({"Element '"});
}

/// libSBML calls this for each element, on every thread, and gives up if it fails.
struct Poller : Callback {
  static inline thread_local std::exception_ptr stop;

  int process(SBMLDocument* /*document*/) override {
    try {
      if (!stop) ProgressScope::poll();
    } catch (...) {
      stop = std::current_exception();
    }
    return stop ? LIBSBML_OPERATION_FAILED : LIBSBML_OPERATION_SUCCESS;
  }
};

std::unique_ptr<SBMLDocument> read_document(const Source& source) {
  static Poller poller;
  static std::once_flag registered;
  std::call_once(registered, [] { CallbackRegistry::addCallback(&poller); });
  const std::string text = essential_sbml(source);
  std::unique_ptr<SBMLDocument> document(readSBMLFromString(text.c_str()));
  if (Poller::stop) std::rethrow_exception(std::exchange(Poller::stop, nullptr));
  return document;
}

std::unique_ptr<SBMLDocument> parse(const Source& source) {
  std::unique_ptr<SBMLDocument> document = read_document(source);
  for (unsigned i = 0; i < document->getNumErrors(); ++i) {
    const SBMLError& error = *document->getError(i);
    if (!changes_the_model(error)) continue;
    // A message quotes the rule first, and what broke it last.
    const std::string_view message = trimmed(error.getMessage());
    source.fail(error.getLine(), fmt::format("{:.300}", trimmed(message.substr(message.rfind('\n') + 1))));
  }
  if (document->getModel() == nullptr) source.fail("the SBML document holds no model");
  return document;
}

class SbmlReader {
 public:
  SbmlReader(const Source& source, const Model& model)
      : source_(source), model_(model), fbc_(dynamic_cast<const FbcModelPlugin*>(model.getPlugin("fbc"))) {}

  Polytope read() && {
    index_values();
    for (unsigned j = 0; j < model_.getNumReactions(); ++j) read_flux(*model_.getReaction(j));
    if (fbc_ != nullptr) read_fbc();
    const auto lacks_bounds = [](const Variable& flux) {
      return std::isnan(flux.lower) && std::isnan(flux.upper);
    };
    if (!fluxes_.empty() && std::ranges::all_of(std::views::values(fluxes_), lacks_bounds))
      source_.fail("the model gives no flux bounds, neither with the fbc package nor in its kinetic laws");

    const Boundary boundary = find_boundary(model_);
    Network network(source_);
    for (unsigned i = 0; i < model_.getNumSpecies(); ++i) {
      const Species& species = *model_.getSpecies(i);
      network.add_metabolite(cobra_id(species.getId(), "M_"), !boundary.species.contains(species.getId()),
                             species.getLine());
    }
    for (unsigned j = 0; j < model_.getNumReactions(); ++j) add_reaction(*model_.getReaction(j), network);
    Polytope polytope = std::move(network).finish();
    polytope.maximise = maximise_;
    if (quadratic_) mark_objective_quadratic(polytope);
    if (!boundary.note.empty()) polytope.notes.push_back(boundary.note);
    return polytope;
  }

 private:
  /// libSBML finds an id by linear search.
  void index_values() {
    for (unsigned i = 0; i < model_.getNumParameters(); ++i)
      if (const Parameter* parameter = model_.getParameter(i);
          !parameters_.emplace(parameter->getId(), parameter).second)
        fail(*parameter, fmt::format("parameter {} is defined twice", shown(parameter->getId())));
    for (unsigned i = 0; i < model_.getNumInitialAssignments(); ++i)
      computed_.insert(model_.getInitialAssignment(i)->getSymbol());
    for (unsigned i = 0; i < model_.getNumRules(); ++i) computed_.insert(model_.getRule(i)->getVariable());
    computed_.erase("");
  }

  [[noreturn]] void fail(const SBase& element, std::string_view cause) const {
    source_.fail(element.getLine(), cause);
  }

  double value_of(const Parameter& parameter) const {
    if (computed_.contains(parameter.getId()))
      fail(parameter,
           fmt::format("a formula sets the parameter {}; give it a plain value", shown(parameter.getId())));
    if (!parameter.isSetValue() || std::isnan(parameter.getValue()))
      fail(parameter,
           fmt::format("the value of the parameter {} is missing or not a number", shown(parameter.getId())));
    return parameter.getValue();
  }

  double named_bound(const Reaction& reaction, const std::string& id) const {
    const auto found = parameters_.find(id);
    if (found == parameters_.end())
      fail(reaction, fmt::format("the flux bound {} is not defined", shown(id)));
    return value_of(*found->second);
  }

  /// A bound stays NaN until the model gives it.
  void read_flux(const Reaction& reaction) {
    Variable& flux = fluxes_[reaction.getId()] = {cobra_id(reaction.getId(), "R_"), NAN, NAN, 0};
    if (const auto* fbc = dynamic_cast<const FbcReactionPlugin*>(reaction.getPlugin("fbc"))) {
      if (fbc->isSetLowerFluxBound()) flux.lower = named_bound(reaction, fbc->getLowerFluxBound());
      if (fbc->isSetUpperFluxBound()) flux.upper = named_bound(reaction, fbc->getUpperFluxBound());
    }
    if (const KineticLaw* law = fbc_ == nullptr ? reaction.getKineticLaw() : nullptr) {
      for (unsigned i = 0; i < law->getNumParameters(); ++i) {
        const Parameter& parameter = *law->getParameter(i);
        if (is_one_of(parameter.getId(), {"lower_bound"})) flux.lower = value_of(parameter);
        if (is_one_of(parameter.getId(), {"upper_bound"})) flux.upper = value_of(parameter);
        if (is_one_of(parameter.getId(), {"objective_coefficient"})) flux.objective = value_of(parameter);
      }
    }
  }

  Variable& flux_of(const std::string& reaction, const SBase& user) {
    const auto found = fluxes_.find(reaction);
    if (found == fluxes_.end()) fail(user, fmt::format("the reaction {} is not defined", shown(reaction)));
    return found->second;
  }

  void read_fbc() {
    if (fbc_->getNumUserDefinedConstraints() > 0)
      fail(*fbc_->getUserDefinedConstraint(0U),
           "user-defined constraints (fbc version 3) are not read; write them as coupling constraints (C, d "
           "and dsense) of a .mat model, or add them to a cobrapy model and pass that in Python");
    for (unsigned i = 0; i < fbc_->getNumFluxBounds(); ++i) read_version1_bound(*fbc_->getFluxBound(i));
    if (fbc_->getNumObjectives() == 0) return;

    const Objective* objective =
        fbc_->getNumObjectives() == 1 ? fbc_->getObjective(0U) : fbc_->getActiveObjective();
    if (objective == nullptr) return;
    if (!objective->isSetType()) fail(*objective, "the objective's type must be maximize or minimize");
    maximise_ = objective->getObjectiveType() == OBJECTIVE_TYPE_MAXIMIZE;
    for (unsigned i = 0; i < objective->getNumFluxObjectives(); ++i) {
      const FluxObjective& term = *objective->getFluxObjective(i);
      flux_of(term.getReaction(), term).objective += term.getCoefficient();
      quadratic_ = quadratic_ || term.getVariableType() == FBC_VARIABLE_TYPE_QUADRATIC;
    }
  }

  void read_version1_bound(const FluxBound& bound) {
    Variable& flux = flux_of(bound.getReaction(), bound);
    const FluxBoundOperation_t operation = bound.getFluxBoundOperation();
    if (operation == FLUXBOUND_OPERATION_UNKNOWN || std::isnan(bound.getValue()))
      fail(bound, "a flux bound needs a number, and one of lessEqual, greaterEqual and equal");
    if (operation != FLUXBOUND_OPERATION_LESS_EQUAL && operation != FLUXBOUND_OPERATION_LESS)
      flux.lower = std::fmax(flux.lower, bound.getValue());
    if (operation != FLUXBOUND_OPERATION_GREATER_EQUAL && operation != FLUXBOUND_OPERATION_GREATER)
      flux.upper = std::fmin(flux.upper, bound.getValue());
  }

  void add_reaction(const Reaction& reaction, Network& network) const {
    Variable flux = fluxes_.at(reaction.getId());
    if (std::isnan(flux.lower)) flux.lower = reaction.getReversible() ? -infinity : 0;
    if (std::isnan(flux.upper)) flux.upper = infinity;
    network.add_reaction(std::move(flux), reaction.getLine());

    const auto add = [&](const SpeciesReference& reference, double sign) {
      if (reference.isSetStoichiometryMath() || computed_.contains(reference.getId()))
        fail(reference, "a formula sets this stoichiometry; give it a plain value");
      network.add_product(cobra_id(reference.getSpecies(), "M_"),
                          sign * reference.getStoichiometry() / reference.getDenominator(),
                          reference.getLine());
    };
    for (unsigned i = 0; i < reaction.getNumReactants(); ++i) add(*reaction.getReactant(i), -1);
    for (unsigned i = 0; i < reaction.getNumProducts(); ++i) add(*reaction.getProduct(i), 1);
  }

  const Source& source_;
  const Model& model_;
  const FbcModelPlugin* fbc_;
  std::unordered_map<std::string, const Parameter*> parameters_;
  std::unordered_set<std::string> computed_;          ///< ids whose value comes from a formula
  std::unordered_map<std::string, Variable> fluxes_;  ///< by the reaction's id in the file
  bool maximise_ = true;
  bool quadratic_ = false;
};

}  // namespace

Polytope read_sbml(const Source& source) { return SbmlReader(source, *parse(source)->getModel()).read(); }

}  // namespace inandout::formats
