#include "host/formats/lp_tokens.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "host/formats/number.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Kind = LpToken::Kind;

constexpr CharacterSet name_ends(" \t\n\\:+-<>=*^");
constexpr CharacterSet line_ends("\n\\");

/// The standard word for the section that a keyword opens, or an empty one.
std::string_view section_for(std::string_view word) {
  if (is_one_of(word, {"min", "minimize", "minimise", "minimum"})) return "min";
  if (is_one_of(word, {"max", "maximize", "maximise", "maximum"})) return "max";
  if (is_one_of(word, {"st", "st.", "s.t."})) return "st";
  if (is_one_of(word, {"bound", "bounds"})) return "bounds";
  if (is_one_of(word, {"gen", "general", "generals", "integer", "integers"})) return "general";
  if (is_one_of(word, {"bin", "binary", "binaries"})) return "binary";
  if (is_one_of(word, {"semi", "semis", "semi-continuous"})) return "semi-continuous";
  if (is_one_of(word, {"sos"})) return "sos";
  if (is_one_of(word, {"end"})) return "end";
  return {};
}

/// Whether the text starts as "-5 <= x" does.
bool starts_with_lower_bound(std::string_view text) {
  const std::size_t relation = text.find_first_of("<>=");
  const std::size_t after = text.find_first_not_of("<>= \t", relation);
  return after != std::string_view::npos && parse_number(trimmed(text.substr(0, relation))) &&
         !parse_number(first_word(text.substr(after)));
}

}  // namespace

LpTokens::LpTokens(const Source& source, const LinearProgram& program)
    : source_(source), program_(program), rest_(source.text()) {
  ahead_ = scan();
}

LpToken LpTokens::take() { return std::exchange(ahead_, scan()); }

LpToken LpTokens::scan() {
  source_.tick();
  skip_blanks_and_comments();
  if (rest_.empty()) return {Kind::end_of_file, {}, ahead_.line};
  // Elsewhere than at the start of a line, a keyword is a variable's name.
  if (const std::string_view section = line_ != ahead_.line ? take_section() : ""; !section.empty())
    return {Kind::section, section, line_};

  const char first = rest_[0];
  if (first == '+' || first == '-') return {Kind::sign, take_text(1), line_};
  if (first == '<' || first == '>' || first == '=') {
    const std::string_view relation = take_text(rest_.find_first_not_of("<>="));
    if (is_one_of(relation, {"<", "<=", "=<"})) return {Kind::relation, "<=", line_};
    if (is_one_of(relation, {">", ">=", "=>"})) return {Kind::relation, ">=", line_};
    if (is_one_of(relation, {"=", "=="})) return {Kind::relation, "=", line_};
    source_.fail(line_, fmt::format("{} is not a relation", shown(relation)));
  }

  const std::string_view word = name_ends.before_first(rest_);
  if (const std::size_t after = rest_.find_first_not_of(" \t", word.size());
      after < rest_.size() && rest_[after] == ':') {
    take_text(after + 1);
    return {Kind::label, word, line_};
  }
  if (word.empty() || first == '[')
    source_.fail(line_,
                 fmt::format("only linear terms are read, and {} starts none", shown(rest_.substr(0, 1))));
  if (first == ',' || first == '/' || first == ';')
    source_.fail(line_, fmt::format("{} is not CPLEX LP syntax", shown(word)));
  if (double ignored = 0; is_digit(first) || first == '.') {
    const auto length =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), ignored).ptr - rest_.data();
    return {Kind::number, take_text(length > 0 ? length : word.size()), line_};
  }
  return {is_one_of(word, {"inf", "infinity"}) ? Kind::number : Kind::name, take_text(word.size()), line_};
}

void LpTokens::skip_blanks_and_comments() {
  while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == '\\')) {
    if (rest_[0] == '\n') {
      ++line_;
      source_.tick();
    }
    take_text(rest_[0] == '\\' ? rest_.find('\n') : 1);
  }
}

std::string_view LpTokens::take_section() {
  std::string_view line = line_ends.before_first(rest_);
  std::string_view word = take_word(line);
  if (is_one_of(word, {"subject", "such"}) && is_one_of(first_word(line), {"to", "to:", "that", "that:"})) {
    take_word(line);
    word = "st";
  }
  const std::string_view section = section_for(word);
  if (section.empty()) return {};
  if (const std::string_view next = first_word(line); !next.empty()) {
    // "gen <= 4" bounds a variable, and "gen + x <= 4" is a constraint.
    if (section == "end" || is_one_of(next, {"free"}) || next.find_first_of("<>=:") == 0) return {};
    const bool is_list = !is_one_of(section, {"min", "max", "st"});
    const bool opens_bound = section == "bounds" && starts_with_lower_bound(line);
    if (is_list && (program_.find_variable(word) || (next.find_first_of("+-") == 0 && !opens_bound)))
      return {};
  }
  take_text(line.data() - rest_.data());
  return section;
}

std::string_view LpTokens::take_text(std::size_t length) {
  const std::string_view text = rest_.substr(0, length);
  rest_.remove_prefix(text.size());
  return text;
}

}  // namespace inandout::formats
