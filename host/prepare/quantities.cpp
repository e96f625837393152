#include "host/prepare/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "host/common/progress.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {
namespace {

/// Beyond this, and below its reciprocal, the squares of ratios overflow.
constexpr double largest_number = 1e100;

int variable_count(const Polytope& polytope) { return static_cast<int>(polytope.variables.size()); }

void validate_range(const Polytope& polytope, int quantity) {
  const Range range = range_of(polytope, quantity);
  const auto usable = [](double bound) { return std::abs(bound) <= largest_number; };
  if ((usable(range.lower) || range.lower == -infinity) && (usable(range.upper) || range.upper == infinity))
    return;
  throw InputError(
      fmt::format("{} has the bounds {} and {}; each must be a number of size at most {}, or an infinity "
                  "that leaves its side open",
                  name_of(polytope, quantity), range.lower, range.upper, largest_number));
}

void validate_terms(const Polytope& polytope, int quantity) {
  for (const Term& term : polytope.constraints[quantity - variable_count(polytope)].terms) {
    if (term.variable < 0 || term.variable >= variable_count(polytope))
      throw InputError(fmt::format("{} refers to the variable of index {}, but there are {} variables",
                                   name_of(polytope, quantity), term.variable, polytope.variables.size()));
    const double size = std::abs(term.coefficient);
    if (size != 0 && !(size <= largest_number && size >= 1 / largest_number))
      throw InputError(fmt::format("{} has the coefficient {} for {}; it must be 0, or of size {} to {}",
                                   name_of(polytope, quantity), term.coefficient,
                                   name_of(polytope, term.variable), 1 / largest_number, largest_number));
  }
}

/// `std::ilogb` for a normal number, without the library call.
int exponent_of(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52U & 0x7FFU) - 1023;
}

/// The width of the range or else the size of its bound; 0 if it has neither.
double stated_size(Range range) {
  if (std::isfinite(range.upper - range.lower) && !range.fixed()) return std::abs(range.upper - range.lower);
  if (std::isfinite(range.lower)) return std::abs(range.lower);
  return std::isfinite(range.upper) ? std::abs(range.upper) : 0;
}

}  // namespace

void validate(const Polytope& polytope) {
  if (polytope.variables.empty()) throw InputError("the polytope has no variables");
  if (polytope.variables.size() > max_variables)
    throw InputError(fmt::format("the polytope has {} variables; the limit is {}", polytope.variables.size(),
                                 max_variables));
  if (polytope.constraints.size() > max_constraints)
    throw InputError(fmt::format("the polytope has {} constraints; the limit is {}",
                                 polytope.constraints.size(), max_constraints));
  if (!std::isfinite(polytope.objective_constant))
    throw InputError(fmt::format("the objective has the constant {}", polytope.objective_constant));
  for (int quantity = 0; quantity < quantity_count(polytope); ++quantity) {
    ProgressScope::poll_at(quantity);
    validate_range(polytope, quantity);
    if (quantity >= variable_count(polytope)) {
      validate_terms(polytope, quantity);
    } else if (!std::isfinite(polytope.variables[quantity].objective)) {
      throw InputError(fmt::format("{} has the coefficient {} in the objective", name_of(polytope, quantity),
                                   polytope.variables[quantity].objective));
    }
  }
}

void validate_tolerance(double tolerance) {
  if (!(tolerance >= 0 && tolerance < 1))
    throw InputError(fmt::format("the tolerance is {}, but must be at least 0 and under 1", tolerance));
}

int quantity_count(const Polytope& polytope) {
  return static_cast<int>(polytope.variables.size() + polytope.constraints.size());
}

std::vector<Term> terms_of(const Polytope& polytope, int quantity) {
  const std::ptrdiff_t row = quantity - std::ssize(polytope.variables);
  return row < 0 ? std::vector<Term>{{quantity, 1}} : polytope.constraints[row].terms;
}

Range range_of(const Polytope& polytope, int quantity) {
  const int row = quantity - variable_count(polytope);
  if (row < 0) return {polytope.variables[quantity].lower, polytope.variables[quantity].upper};
  return {polytope.constraints[row].lower, polytope.constraints[row].upper};
}

std::vector<Range> ranges_of(const Polytope& polytope) {
  std::vector<Range> ranges(quantity_count(polytope));
  for (int quantity = 0; quantity < std::ssize(ranges); ++quantity)
    ranges[quantity] = range_of(polytope, quantity);
  return ranges;
}

void set_ranges(Polytope& polytope, const std::vector<Range>& ranges) {
  const Range* range = ranges.data();
  const auto set = [&](auto& quantity) {
    quantity.lower = range->lower;
    quantity.upper = range->upper;
    ++range;
  };
  std::ranges::for_each(polytope.variables, set);
  std::ranges::for_each(polytope.constraints, set);
}

std::string name_of(const Polytope& polytope, int quantity) {
  const int row = quantity - variable_count(polytope);
  const std::string& name = row < 0 ? polytope.variables[quantity].name : polytope.constraints[row].name;
  if (!name.empty()) return name;
  return row < 0 ? fmt::format("variable {}", quantity + 1) : fmt::format("row {}", row + 1);
}

std::string describe(const Polytope& polytope, const std::vector<Limit>& limits) {
  constexpr std::size_t most = 6;
  std::string text;
  for (std::size_t k = 0; k < std::min(limits.size(), most); ++k) {
    const auto [quantity, upper] = limits[k];
    if (k > 0) text += k + 1 == limits.size() ? " and " : ", ";
    text += name_of(polytope, quantity);
    const Range range = range_of(polytope, quantity);
    if (quantity < variable_count(polytope))
      text += fmt::format(" {} {}", range.fixed() ? "=" : (upper ? "<=" : ">="), range.end(upper));
  }
  if (limits.size() > most) text += fmt::format(" and {} more", limits.size() - most);
  return text;
}

// Least squares in logarithms, by alternate sweeps (after Curtis and Reid 1972): each term wants coefficient
// * unit of its variable to be the unit of its constraint, and each quantity wants its stated size.
std::vector<double> units_of(const Polytope& polytope) {
  constexpr double faint_vote = 1e-3;  // for size 1, which decides only where nothing else does
  const int n = variable_count(polytope);
  const int count = quantity_count(polytope);
  std::vector<double> stated(count);
  std::vector<double> votes(count);
  for (int quantity = 0; quantity < count; ++quantity) {
    const double size = stated_size(range_of(polytope, quantity));
    votes[quantity] = size > 0 ? 1 : faint_vote;
    stated[quantity] = size > 0 ? std::log2(size) : 0;
  }
  std::vector<double> logs = stated;
  for (int sweep = 0; sweep < 6; ++sweep) {
    std::vector<double> sums = stated;
    std::vector<double> counts = votes;
    for (int quantity = n; quantity < count; ++quantity) {
      ProgressScope::poll_at(quantity);
      const std::vector<Term>& terms = polytope.constraints[quantity - n].terms;
      for (const auto [variable, coefficient] : terms) {
        if (coefficient == 0) continue;
        sums[quantity] += exponent_of(coefficient) + logs[variable];
        ++counts[quantity];
      }
      logs[quantity] = sums[quantity] / counts[quantity];
      for (const auto [variable, coefficient] : terms) {
        if (coefficient == 0) continue;
        sums[variable] += logs[quantity] - exponent_of(coefficient);
        ++counts[variable];
      }
    }
    for (int variable = 0; variable < n; ++variable) logs[variable] = sums[variable] / counts[variable];
  }
  for (double& value : logs) value = std::exp2(value);
  return logs;
}

}  // namespace inandout::prepare
