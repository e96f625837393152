#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "host/formats/linear_program.hpp"
#include "host/formats/lp_tokens.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Kind = LpToken::Kind;

struct Sum {
  std::vector<Term> terms;
  double constant = 0;
};

template <class Bounded>
void set_bound(Bounded& item, std::string_view relation, double value) {
  if (relation != "<=") item.lower = value;
  if (relation != ">=") item.upper = value;
}

class LpReader {
 public:
  explicit LpReader(const Source& source) : source_(source), program_(source), tokens_(source, program_) {}

  LinearProgram read() && {
    if (!at(Kind::section) || !is_one_of(tokens_.peek().text, {"min", "max", "st"}))
      fail_expecting("Minimize or Maximize, as in the CPLEX LP format");
    if (tokens_.peek().text != "st") read_objective();
    for (std::string_view section;
         (section = expect(Kind::section, "a sign, a section or End").text) != "end";) {
      while (!at(Kind::section)) read_item(section);
      if (section == "min" || section == "max") fail("a second objective is not read");
    }
    if (!at(Kind::end_of_file)) fail("there is more after End");

    for (const int binary : binaries_) {
      Variable& variable = program_.polytope.variables[binary];
      variable.lower = std::max(variable.lower, 0.0);
      variable.upper = std::min(variable.upper, 1.0);
    }
    return std::move(program_);
  }

 private:
  bool at(Kind kind) const { return tokens_.peek().kind == kind; }

  [[noreturn]] void fail(std::string_view cause) const { source_.fail(tokens_.peek().line, cause); }

  [[noreturn]] void fail_expecting(std::string_view what) const {
    if (at(Kind::end_of_file)) fail("the file is cut short: there is no End");
    fail(fmt::format("expected {}, but found {}", what, shown(tokens_.peek().text)));
  }

  LpToken expect(Kind kind, std::string_view what) {
    if (!at(kind)) fail_expecting(what);
    return tokens_.take();
  }

  void read_item(std::string_view section) {
    if (section == "st") return read_constraint();
    if (section == "bounds") return read_bound();
    if (at(Kind::end_of_file)) fail_expecting("End");
    if (section != "general" && section != "binary")
      fail(fmt::format("the section {} is not read", shown(section)));
    const int variable = read_variable();
    program_.mark_integer(variable);
    if (section == "binary") binaries_.push_back(variable);
  }

  void read_objective() {
    Polytope& polytope = program_.polytope;
    polytope.maximise = tokens_.take().text == "max";
    if (at(Kind::label)) tokens_.take();
    const Sum sum = read_sum();
    for (const auto [variable, coefficient] : sum.terms) polytope.variables[variable].objective = coefficient;
    polytope.objective_constant = sum.constant;
  }

  void read_constraint() {
    const std::size_t line = tokens_.peek().line;
    Constraint& constraint = program_.polytope.constraints.emplace_back();
    const std::size_t number = program_.polytope.constraints.size();
    source_.check_size(0, number, line);
    constraint.name = at(Kind::label) ? std::string(tokens_.take().text) : row_name(number, line);

    Sum sum = read_sum();
    const std::string_view relation = expect(Kind::relation, "a sign, <=, >= or =").text;
    const std::size_t last_line = tokens_.peek().line;
    const double bound = read_signed_number();
    // "x <= 2 y" would otherwise pass for "x <= 2" and the start of the next constraint.
    if (tokens_.peek().line == last_line && !at(Kind::label) && !at(Kind::end_of_file))
      fail("the right-hand side must be a single number; write a range as two constraints");
    constraint.terms = std::move(sum.terms);
    set_bound(constraint, relation, bound - sum.constant);
  }

  /// One of "x free", "x <= 4", "1 <= x" and "1 <= x <= 4", with any relation.
  void read_bound() {
    std::optional<double> left;
    std::string_view relation;
    if (!at(Kind::name)) {
      left = read_signed_number();
      relation = read_relation();
    }
    const int index = read_variable();
    Variable& variable = program_.polytope.variables[index];
    if (left) set_bound(variable, relation == "<=" ? ">=" : relation == ">=" ? "<=" : "=", *left);

    if (!left && at(Kind::name) && is_one_of(tokens_.peek().text, {"free"})) {
      tokens_.take();
      variable.lower = -infinity;
      variable.upper = infinity;
    } else if (!left || at(Kind::relation)) {
      relation = read_relation();
      set_bound(variable, relation, read_signed_number());
    }
  }

  std::string_view read_relation() { return expect(Kind::relation, "<=, >= or =").text; }

  /// Gives each variable once, in order, and none with the coefficient 0.
  Sum read_sum() {
    Sum sum;
    for (bool first = true; at(Kind::sign) || (first && (at(Kind::number) || at(Kind::name)));
         first = false) {
      double value = read_sign();
      if (!at(Kind::name)) value *= read_number();
      double& total = at(Kind::name) ? coefficient_of(read_variable(), sum.terms) : sum.constant;
      total += value;
      if (!std::isfinite(total)) fail("a coefficient is infinite or too large");
    }
    std::erase_if(sum.terms, [](Term term) { return term.coefficient == 0; });
    std::ranges::sort(sum.terms, {}, &Term::variable);
    return sum;
  }

  double& coefficient_of(int variable, std::vector<Term>& terms) {
    places_.resize(program_.polytope.variables.size());
    std::size_t& place = places_[variable];
    if (place >= terms.size() || terms[place].variable != variable) {
      place = terms.size();
      terms.push_back({variable, 0});
    }
    return terms[place].coefficient;
  }

  double read_sign() {
    double sign = 1;
    while (at(Kind::sign)) sign *= tokens_.take().text == "-" ? -1 : 1;
    return sign;
  }

  double read_number() {
    const LpToken token = expect(Kind::number, "a number");
    const auto value = parse_number(token.text);
    if (!value) source_.fail(token.line, why_not_finite(token.text));
    return static_cast<double>(*value);
  }

  double read_signed_number() {
    const double sign = read_sign();
    return sign * read_number();
  }

  int read_variable() {
    const LpToken token = expect(Kind::name, "a variable");
    return program_.add_variable(token.text, token.line);
  }

  const Source& source_;
  LinearProgram program_;
  LpTokens tokens_;
  std::vector<int> binaries_;
  std::vector<std::size_t> places_;  ///< where each variable stood in the last sum that had it
};

}  // namespace

Polytope read_lp(const Source& source, const ReadOptions& options) {
  return LpReader(source).read().finish(options);
}

}  // namespace inandout::formats
