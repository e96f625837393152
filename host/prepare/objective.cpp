#include <fmt/format.h>

#include "host/prepare/highs.hpp"
#include "host/prepare/hull.hpp"
#include "host/prepare/preparation.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

/// The objective, less its constant, as a sum to be maximised.
Constraint gain_of(const Polytope& polytope) {
  if (polytope.quadratic_objective)
    throw InputError("the objective is quadratic, and an objective fraction needs a linear one");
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

/// Nothing if the polytope is empty as it stands.
std::optional<double> maximise(Polytope problem, const Constraint& gain, const Progress& progress) {
  problem.constraints.push_back(gain);
  prepare::validate(problem);
  const std::vector<prepare::Place> guess = prepare::guess_optimal_vertex(problem, gain.terms, progress);
  return prepare::Hull(problem, progress, {.steady = true})
      .maximise(prepare::quantity_count(problem) - 1, guess);
}

/// Nothing if `Body` finds the polytope empty too. A repair is not kept, so that `Body` reports it.
std::optional<double> find_optimum(const Polytope& polytope, const Constraint& gain, double tolerance,
                                   const Progress& progress) {
  const ProgressScope stage(progress, "solving a linear program");
  if (const std::optional<double> optimum = maximise(polytope, gain, progress)) return optimum;
  Prepared body = prepare::prepare(polytope, tolerance, progress);
  if (body.status == Status::empty) return std::nullopt;
  if (const std::optional<double> optimum = maximise(std::move(body.polytope), gain, progress))
    return optimum;
  throw NotConverged("the optimum of the objective was not found: the body is too thin for double precision");
}

}  // namespace

void restrict_objective(Polytope& polytope, double fraction, const Control& control, double tolerance) {
  prepare::validate_tolerance(tolerance);
  if (!(fraction >= 0 && fraction <= 1))
    throw InputError(fmt::format("the objective fraction is {}, but must be from 0 to 1", fraction));
  Constraint gain = gain_of(polytope);
  const Progress progress(control);
  std::optional<double> optimum;
  with_threads(control.threads, [&] { optimum = find_optimum(polytope, gain, tolerance, progress); });
  // An empty polytope stays empty, and `Body` says why.
  if (!optimum) return;
  if (*optimum == infinity)
    throw InputError(
        fmt::format("the objective is unbounded: it has no {}; bound its variables, or replace every "
                    "infinite bound with --default-bound",
                    polytope.maximise ? "maximum" : "minimum"));
  const double constant = polytope.maximise ? polytope.objective_constant : -polytope.objective_constant;
  gain.lower = *optimum - (1 - fraction) * std::abs(*optimum + constant);
  polytope.constraints.push_back(std::move(gain));
}

}  // namespace inandout
