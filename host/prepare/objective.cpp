#include <fmt/format.h>

#include "host/prepare/hull.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

/// Above any optimum that the numbers of a valid polytope can sensibly give.
constexpr double unreachable = 1e150;

/// The objective, less its constant, as a sum to be maximised.
Constraint gain_of(const Polytope& polytope) {
  Constraint gain;
  for (int j = 0; j < std::ssize(polytope.variables); ++j) {
    const double coefficient = polytope.variables[j].objective;
    if (coefficient != 0) gain.terms.push_back({j, polytope.maximise ? coefficient : -coefficient});
  }
  if (gain.terms.empty())
    throw InputError("an objective fraction needs an objective, and the model has none");
  gain.name = "the objective";
  return gain;
}

}  // namespace

void restrict_objective(Polytope& polytope, double fraction, const Control& control, double tolerance) {
  prepare::validate_tolerance(tolerance);
  if (!(fraction >= 0 && fraction <= 1))
    throw InputError(fmt::format("the objective fraction is {}, but must be from 0 to 1", fraction));
  Constraint gain = gain_of(polytope);
  Polytope problem = polytope;
  problem.constraints.push_back(gain);
  prepare::validate(problem);
  problem.constraints.back().lower = unreachable;

  const Watch watch(control);
  std::optional<double> optimum;
  with_threads(control.threads, [&] {
    optimum = prepare::Hull(problem, watch).maximise(prepare::quantity_count(problem) - 1);
  });
  // An empty polytope stays empty, and `Body` says why.
  if (!optimum) return;
  if (*optimum == unreachable)
    throw InputError(
        fmt::format("the objective is unbounded: it has no {}", polytope.maximise ? "maximum" : "minimum"));
  const double constant = polytope.maximise ? polytope.objective_constant : -polytope.objective_constant;
  gain.lower = *optimum - (1 - fraction) * std::abs(*optimum + constant);
  polytope.constraints.push_back(std::move(gain));
}

}  // namespace inandout
