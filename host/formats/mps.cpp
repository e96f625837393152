#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "host/formats/linear_program.hpp"
#include "host/formats/mps_fields.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

enum class Section { none, sense, rows, columns, rhs, ranges, bounds };

class MpsChecker {
 public:
  explicit MpsChecker(const Source& source) : source_(source) {}

  LinearProgram check() && {
    for (std::string_view rest = source_.text(); !rest.empty();) {
      const std::string_view line = take_line(rest);
      ++line_;
      const Fields words = free_fields(line);
      if (words.empty() || words[0].starts_with('*')) continue;
      if (words.size() == 1 && is_one_of(words[0], {"endata"})) return finish();
      if (!read_header(words, is_space(line[0]))) read_entry(words, line);
    }
    fail("the file is cut short: there is no ENDATA");
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const { source_.fail(line_, cause); }

  bool read_header(const Fields& words, bool indented) {
    const std::string_view word = words[0];
    if (section_ < Section::rows && is_one_of(word, {"objsense"})) {
      section_ = Section::sense;
      if (words.size() > 1) read_sense(words[1]);
    } else if (section_ < Section::rows && is_one_of(word, {"name"})) {
      section_ = Section::none;
    } else if (!indented && is_one_of(word, {"objname", "qsection", "qcmatrix", "csection"})) {
      fail(fmt::format("the section {} is not read", shown(word)));
    } else if (words.size() == 1 && (section_ != Section::sense || is_one_of(word, {"rows"}))) {
      enter_section(word);
    } else {
      return false;
    }
    return true;
  }

  void enter_section(std::string_view word) {
    const Section next = is_one_of(word, {"rows"})      ? Section::rows
                         : is_one_of(word, {"columns"}) ? Section::columns
                         : is_one_of(word, {"rhs"})     ? Section::rhs
                         : is_one_of(word, {"ranges"})  ? Section::ranges
                         : is_one_of(word, {"bounds"})  ? Section::bounds
                                                        : Section::none;
    if (next == Section::none && section_ == Section::none) return;  // a title
    if (next == Section::none)
      fail(fmt::format("{} is not a section of a linear model: ROWS, COLUMNS, RHS, RANGES or BOUNDS",
                       shown(word)));
    if (next <= Section::columns ? next <= section_ : section_ < Section::columns)
      fail("the sections must start with ROWS, then COLUMNS");
    section_ = next;
  }

  void read_entry(const Fields& words, std::string_view line) {
    // Only a name with a blank in it needs the fixed layout.
    const Fields fixed = fixed_fields(line);
    const bool is_fixed = !fixed.empty() && fixed.size() < words.size() && !fits_free_layout(words);
    const Fields& fields = is_fixed ? fixed : words;
    if (section_ == Section::sense) read_sense(fields[0]);
    if (section_ == Section::rows) read_row(fields);
    if (section_ == Section::columns) read_column(fields);
    if (section_ == Section::rhs || section_ == Section::ranges) read_row_values(fields);
    if (section_ == Section::bounds) read_bound(fields);
  }

  bool fits_free_layout(const Fields& words) const {
    const std::size_t count = words.size();
    if (section_ == Section::rows) return count == 2;
    if (section_ == Section::bounds)
      return count >= 2 && count <= 4 && program_.variables.find(words[bound_column_field(words)]);
    const bool may_be_even = section_ != Section::columns;
    return count >= 2 && count <= 5 && (count % 2 == 1 || may_be_even) && rows_.find(words[count % 2]) &&
           rows_.find(words[count - 2]);
  }

  void read_sense(std::string_view word) {
    maximise_ = is_one_of(word, {"max", "maximize", "maximise"});
    if (!maximise_ && !is_one_of(word, {"min", "minimize", "minimise"})) fail("OBJSENSE must be MAX or MIN");
  }

  void read_row(const Fields& fields) {
    if (fields.size() != 2 || !is_one_of(fields[0], {"n", "l", "g", "e"}))
      fail("a row needs a type (N, L, G or E) and a name");
    if (rows_.find(fields[1])) fail(fmt::format("the row {} is defined twice", shown(fields[1])));
    write(Section::rows, " {} r{}\n", in_capitals(fields[0]), rows_.add(fields[1]));
    latest_column_of_row_.push_back(max_variables);
    if (!is_one_of(fields[0], {"n"})) program_.constraint_names.emplace_back(fields[1]);
    source_.check_size(0, program_.constraint_names.size(), line_);
  }

  void read_column(const Fields& fields) {
    if (fields.size() == 3 && is_one_of(fields[1], {"'marker'"})) {
      if (!is_one_of(fields[2], {among_integers_ ? "'intend'" : "'intorg'"}))
        fail("markers must alternate between 'INTORG' and 'INTEND'");
      among_integers_ = !among_integers_;
      return write(Section::columns, " M 'MARKER' {}\n", in_capitals(fields[2]));
    }
    if (fields.size() != 3 && fields.size() != 5)
      fail("expected a column, then one or two pairs of a row and a number");
    const std::size_t column = program_.variables.add(fields[0]);
    source_.check_size(column + 1, 0, line_);
    if (column + 1 != program_.variables.names().size())
      fail(fmt::format("the entries of the column {} must be together", shown(fields[0])));
    for (std::size_t i = 1; i < fields.size(); i += 2) {
      const std::size_t row = row_index(fields[i]);
      if (std::exchange(latest_column_of_row_[row], column) == column)
        fail(fmt::format("the column {} has two entries in the row {}", shown(fields[0]), shown(fields[i])));
      const double value = number(fields[i + 1]);
      if (std::isinf(value)) fail(why_not_finite(fields[i + 1]));
      write(Section::columns, " c{} r{} {}\n", column, row, value);
    }
  }

  /// An entry of RHS or RANGES, with or without the name of its set.
  void read_row_values(const Fields& fields) {
    if (fields.size() < 2 || fields.size() > 5) fail("expected one or two pairs of a row and a number");
    for (std::size_t i = fields.size() % 2; i < fields.size(); i += 2) {
      const std::size_t row = row_index(fields[i]);
      claim(section_ == Section::rhs ? "right-hand side" : "range", fields[i]);
      write(section_, " SET r{} {}\n", row, number(fields[i + 1]));
    }
  }

  void read_bound(const Fields& fields) {
    const std::string_view type = fields[0];
    const bool sets_lower = is_one_of(type, {"lo", "li", "mi", "fx", "fr", "bv"});
    const bool sets_upper = is_one_of(type, {"up", "ui", "pl", "fx", "fr", "bv"});
    if (!sets_lower && !sets_upper) fail(fmt::format("bounds of type {} are not read", shown(type)));
    if (fields.size() < (bound_has_value(type) ? 3 : 2) || fields.size() > 4)
      fail("expected a type of bound, its set, a column and a number");
    const std::string_view name = fields[bound_column_field(fields)];
    const auto column = program_.variables.find(name);
    if (!column) fail(fmt::format("the column {} is not in COLUMNS, or its number is missing", shown(name)));

    if (sets_lower) claim("lower bound", name);
    if (sets_upper) claim("upper bound", name);
    const double value = bound_has_value(type) ? number(fields.back()) : 0;
    if (!sets_lower && value < 0) negative_uppers_.emplace_back(name, line_);
    write(Section::bounds, " {} SET c{} {}\n", in_capitals(type), *column, value);
  }

  /// Solvers disagree on whether the first or the last of two values counts.
  void claim(std::string_view what, std::string_view name) {
    if (!given_.insert(fmt::format("{} {}", what, name)).second)
      fail(fmt::format("{} has a second {}", shown(name), what));
  }

  std::size_t row_index(std::string_view name) const {
    const auto row = rows_.find(name);
    if (!row) fail(fmt::format("the row {} is not in ROWS", shown(name)));
    return *row;
  }

  double number(std::string_view word) const {
    const auto value = parse_mps_number(word);
    if (!value) fail(why_not_finite(word));
    return static_cast<double>(*value);
  }

  std::string& text_of(Section section) { return texts_[static_cast<std::size_t>(section)]; }

  template <class... Values>
  void write(Section section, fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::format_to(std::back_inserter(text_of(section)), pattern, std::forward<Values>(values)...);
  }

  LinearProgram finish() {
    for (const auto& [name, line] : negative_uppers_)
      if (!given_.contains(fmt::format("lower bound {}", name)))
        source_.fail(line,
                     fmt::format("{} has a negative upper bound and no lower one, which solvers read in "
                                 "different ways; add a bound of type MI or LO",
                                 shown(name)));
    program_.text = fmt::format("NAME\nOBJSENSE\n {}\nROWS\n{}COLUMNS\n{}RHS\n{}RANGES\n{}BOUNDS\n{}ENDATA\n",
                                maximise_ ? "MAX" : "MIN", text_of(Section::rows), text_of(Section::columns),
                                text_of(Section::rhs), text_of(Section::ranges), text_of(Section::bounds));
    return std::move(program_);
  }

  const Source& source_;
  LinearProgram program_{LinearProgram::Syntax::mps, {}, {}, {}};
  std::array<std::string, static_cast<std::size_t>(Section::bounds) + 1> texts_;
  NameIndex rows_;
  std::vector<std::size_t> latest_column_of_row_;
  std::unordered_set<std::string> given_;
  std::vector<std::pair<std::string_view, std::size_t>> negative_uppers_;
  Section section_ = Section::none;
  std::size_t line_ = 0;
  bool among_integers_ = false;
  bool maximise_ = false;
};

}  // namespace

Polytope read_mps(const Source& source, const ReadOptions& options) {
  return feasible_set(MpsChecker(source).check(), source, options);
}

}  // namespace inandout::formats
