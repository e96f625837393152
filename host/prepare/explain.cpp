#include "host/prepare/explain.hpp"

#include <fmt/format.h>

namespace inandout::prepare {
namespace {

/// Whether the limit demands a good value of the objective, or of one of its variables.
bool pushes_objective(const Polytope& polytope, Limit limit) {
  const std::vector<Term> terms = terms_of(polytope, limit.quantity);
  const Range range = range_of(polytope, limit.quantity);
  if (terms.empty() || range.end(limit.upper) == 0) return false;
  return std::ranges::all_of(terms, [&](const Term& term) {
    const double gain = term.coefficient * polytope.variables[term.variable].objective;
    return gain != 0 && (range.fixed() || ((gain > 0) == polytope.maximise) != limit.upper);
  });
}

/// The index of the limit whose bound is likeliest to be wrong.
std::size_t suspect_in(const Polytope& polytope, const Conflict& conflict) {
  return std::ranges::max(indices(conflict.limits.size()), {}, [&](int k) {
    const Limit limit = conflict.limits[k];
    const double bound = range_of(polytope, limit.quantity).end(limit.upper);
    return std::pair(pushes_objective(polytope, limit),
                     conflict.weights[k] * std::abs(bound) * noisiness_of(bound));
  });
}

}  // namespace

std::string explain_emptiness(const Polytope& polytope, const Conflict& conflict,
                              const Allowance& allowance) {
  const std::size_t count = conflict.limits.size();
  const std::size_t k = suspect_in(polytope, conflict);
  const Limit suspect = conflict.limits[k];
  std::string text =
      fmt::format("{} cannot {}hold; {} misses by {:.2g}. Correct the bound at fault",
                  describe(polytope, conflict.limits), count == 1 ? "" : (count == 2 ? "both " : "all "),
                  describe(polytope, {suspect}), conflict.miss / conflict.weights[k]);
  if (pushes_objective(polytope, suspect))
    text += ", or drop it and hold the objective near its optimum with --objective-fraction";
  const double needed = allowance.needed_for(conflict);
  if (!(needed < 1)) return text;
  text += fmt::format("; if the miss is only rounding, raise --tolerance from {:g}", allowance.tolerance());
  return needed > allowance.tolerance() ? text + fmt::format(" to over {:.2g}", needed) : text;
}

std::string explain_doubt(const Polytope& polytope, const std::vector<Limit>& limits) {
  return fmt::format(
      "double precision cannot decide the dimension: the room left by {} is within rounding of none, and was "
      "taken to be none",
      describe(polytope, limits));
}

std::string explain_repair(const Polytope& stated, const std::vector<Range>& ranges, double tolerance) {
  constexpr std::size_t most = 3;
  std::vector<std::pair<double, Limit>> moves;
  for (int quantity = 0; quantity < std::ssize(ranges); ++quantity) {
    const Range before = range_of(stated, quantity);
    for (const bool upper : {false, true})
      if (ranges[quantity].end(upper) != before.end(upper) && !(upper && before.fixed()))
        moves.push_back({ranges[quantity].end(upper) - before.end(upper), {quantity, upper}});
  }
  if (moves.empty()) return "";
  std::ranges::stable_sort(moves, std::greater{}, [](const auto& move) { return std::abs(move.first); });
  std::string text =
      fmt::format("moved {} bound{} that held only to within a solver's noise (tolerance {:g})", moves.size(),
                  moves.size() == 1 ? "" : "s", tolerance);
  for (std::size_t k = 0; k < std::min(most, moves.size()); ++k)
    text += fmt::format("{} {} by {:+.2g}", k == 0 ? ":" : ",", describe(stated, {moves[k].second}),
                        moves[k].first);
  return moves.size() > most ? text + ", and the rest by no more" : text;
}

}  // namespace inandout::prepare
