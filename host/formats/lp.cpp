#include <fmt/format.h>

#include <cmath>
#include <map>
#include <optional>

#include "host/formats/linear_program.hpp"
#include "host/formats/lp_tokens.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Kind = LpToken::Kind;

struct Sum {
  std::map<std::size_t, double> coefficients;
  double constant = 0;
};

class LpChecker {
 public:
  explicit LpChecker(const Source& source) : source_(source), tokens_(source) {}

  LinearProgram check() && {
    if (!at(Kind::section) || !is_one_of(tokens_.peek().text, {"min", "max", "st"}))
      fail_expecting("Minimize or Maximize, as in the CPLEX LP format");
    if (tokens_.peek().text != "st") read_objective();
    for (std::string_view section;
         (section = expect(Kind::section, "a sign, a section or End").text) != "end";) {
      while (!at(Kind::section)) read_item(section);
      if (section == "min" || section == "max") fail("a second objective is not read");
    }
    if (!at(Kind::end_of_file)) fail("there is more after End");

    // Naming every variable in the objective fixes their order.
    std::string objective;
    for (std::size_t j = 0; j < program_.variables.names().size(); ++j) objective += term(j, objective_[j]);
    program_.text = fmt::format("{}\n{}\nst\n{}bounds\n{}general\n{}binary\n{}end\n", sense_, objective,
                                constraints_, bounds_, integers_, binaries_);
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
    (section == "general" ? integers_ : binaries_) += fmt::format(" c{}\n", read_variable());
  }

  void read_objective() {
    sense_ = tokens_.take().text;
    if (at(Kind::label)) tokens_.take();
    objective_ = read_sum().coefficients;
  }

  void read_constraint() {
    const std::size_t line = tokens_.peek().line;
    const std::size_t number = program_.constraint_names.size() + 1;
    source_.check_size(0, number, line);
    program_.constraint_names.push_back(at(Kind::label) ? std::string(tokens_.take().text)
                                                        : row_name(number, line));

    const Sum sum = read_sum();
    const std::string_view relation = expect(Kind::relation, "a sign, <=, >= or =").text;
    const std::size_t last_line = tokens_.peek().line;
    const double bound = read_signed_number();
    // "x <= 2 y" would otherwise pass for "x <= 2" and the start of the next constraint.
    if (tokens_.peek().line == last_line && !at(Kind::label) && !at(Kind::end_of_file))
      fail("the right-hand side must be a single number; write a range as two constraints");
    for (const auto [variable, coefficient] : sum.coefficients) constraints_ += term(variable, coefficient);
    constraints_ += fmt::format(" {} {}\n", relation, bound - sum.constant);  // HiGHS would drop the constant
  }

  /// One of "x free", "x <= 4", "1 <= x" and "1 <= x <= 4", with any relation.
  void read_bound() {
    std::optional<double> left;
    std::string_view relation;
    if (!at(Kind::name)) {
      left = read_signed_number();
      relation = read_relation();
    }
    const std::size_t variable = read_variable();
    // Each bound is written variable first, so that HiGHS cannot join two into one.
    const auto write = [&](std::string_view how, double value) {
      bounds_ += fmt::format(" c{} {} {}\n", variable, how, value);
    };
    if (left) write(relation == "<=" ? ">=" : relation == ">=" ? "<=" : "=", *left);

    if (!left && at(Kind::name) && is_one_of(tokens_.peek().text, {"free"})) {
      tokens_.take();
      write(">=", -infinity);
      write("<=", infinity);
    } else if (!left || at(Kind::relation)) {
      relation = read_relation();
      write(relation, read_signed_number());
    }
  }

  std::string_view read_relation() { return expect(Kind::relation, "<=, >= or =").text; }

  /// Adds up repeated variables, of which HiGHS would keep only the last in an objective.
  Sum read_sum() {
    Sum sum;
    for (bool first = true; at(Kind::sign) || (first && (at(Kind::number) || at(Kind::name)));
         first = false) {
      double value = read_sign();
      if (!at(Kind::name)) value *= read_number();
      double& total = at(Kind::name) ? sum.coefficients[read_variable()] : sum.constant;
      total += value;
      if (!std::isfinite(total)) fail("a coefficient is infinite or too large");
    }
    return sum;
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

  std::size_t read_variable() {
    const LpToken token = expect(Kind::name, "a variable");
    const std::size_t variable = program_.variables.add(token.text);
    source_.check_size(variable + 1, 0, token.line);
    return variable;
  }

  static std::string term(std::size_t variable, double coefficient) {
    return fmt::format(" {:+} c{}", coefficient, variable);
  }

  const Source& source_;
  LpTokens tokens_;
  LinearProgram program_{LinearProgram::Syntax::lp, {}, {}, {}};
  std::string_view sense_ = "min";
  std::map<std::size_t, double> objective_;
  std::string constraints_;
  std::string bounds_;
  std::string integers_;
  std::string binaries_;
};

}  // namespace

Polytope read_lp(const Source& source, const ReadOptions& options) {
  return feasible_set(LpChecker(source).check(), source, options);
}

}  // namespace inandout::formats
