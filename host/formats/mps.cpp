#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "host/formats/linear_program.hpp"
#include "host/formats/mps_fields.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

enum class Section { none, sense, rows, columns, rhs, ranges, bounds };

struct Row {
  char type;
  std::size_t constraint;  ///< its index, unless the type is 'n'
  int latest_column = -1;
  std::optional<double> side = std::nullopt;
  std::optional<double> range = std::nullopt;
};

struct Column {
  bool marked_integer = false;
  std::optional<double> lower = std::nullopt;
  std::optional<double> upper = std::nullopt;
  std::size_t upper_line = 0;
};

void set_bounds(Constraint& constraint, const Row& row) {
  const double side = row.side.value_or(0);
  const double range = row.range.value_or(row.type == 'e' ? 0 : infinity);
  constraint.lower = constraint.upper = side;
  if (row.type == 'l' || (row.type == 'e' && range < 0)) {
    constraint.lower = std::isinf(range) ? -infinity : side - std::abs(range);
  } else {
    constraint.upper = std::isinf(range) ? infinity : side + std::abs(range);
  }
}

bool means_maximise(std::string_view word) { return is_one_of(word, {"max", "maximize", "maximise"}); }

class MpsReader {
 public:
  explicit MpsReader(const Source& source) : source_(source), program_(source) {}

  LinearProgram read() && {
    for (std::string_view rest = source_.text(); !rest.empty();) {
      const std::string_view line = take_line(rest);
      ++line_;
      source_.tick();
      const Fields words = free_fields(line);
      if (words.empty()) continue;
      if (words[0].starts_with('*') && !is_starred_entry(words, line)) {
        read_comment(line);
        continue;
      }
      if (words.size() == 1 && is_one_of(words[0], {"endata"})) return finish();
      if (!read_header(words, is_space(line[0]))) read_entry(words, line);
    }
    fail("the file is cut short: there is no ENDATA");
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const { source_.fail(line_, cause); }

  /// A star marks a comment only in the first column. Further in it may start a name, or a careless comment.
  bool is_starred_entry(const Fields& words, std::string_view line) const {
    const bool starts_with_name = section_ >= Section::columns && section_ != Section::bounds;
    if (line[0] == '*' || !starts_with_name) return false;
    const bool is_marker = words.size() == 3 && is_one_of(words[1], {"'marker'"});
    const bool has_entry = (words[0].size() > 1 && words.size() == 3) || fits_free_layout(words) ||
                           fits_free_layout(fixed_fields(line));
    return is_marker || (has_entry && parse_mps_number(words.back()));
  }

  /// PuLP gives the objective's sense only as the comment *SENSE:Maximize.
  void read_comment(std::string_view line) {
    constexpr std::string_view mark = "*sense:";
    if (has_sense_ || !is_one_of(line.substr(0, mark.size()), {mark})) return;
    program_.polytope.maximise = means_maximise(first_word(line.substr(mark.size())));
  }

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
    const Fields fixed = fits_free_layout(words) ? Fields{} : fixed_fields(line);
    const Fields& fields = !fixed.empty() && fixed.size() < words.size() ? fixed : words;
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
      return count >= 2 && count <= 4 && program_.find_variable(words[bound_column_field(words)]);
    const bool may_be_even = section_ != Section::columns;
    return count >= 2 && count <= 5 && (count % 2 == 1 || may_be_even) && rows_.contains(words[count % 2]) &&
           rows_.contains(words[count - 2]);
  }

  void read_sense(std::string_view word) {
    program_.polytope.maximise = means_maximise(word);
    has_sense_ = true;
    if (!program_.polytope.maximise && !is_one_of(word, {"min", "minimize", "minimise"}))
      fail("OBJSENSE must be MAX or MIN");
  }

  void read_row(const Fields& fields) {
    if (fields.size() != 2 || !is_one_of(fields[0], {"n", "l", "g", "e"}))
      fail("a row needs a type (N, L, G or E) and a name");
    std::vector<Constraint>& constraints = program_.polytope.constraints;
    const auto [entry, is_new] =
        rows_.try_emplace(fields[1], Row{to_lower(fields[0][0]), constraints.size()});
    if (!is_new) fail(fmt::format("the row {} is defined twice", shown(fields[1])));
    if (entry->second.type != 'n') {
      constraints.emplace_back().name = fields[1];
      source_.check_size(0, constraints.size(), line_);
    } else if (objective_ == nullptr) {
      objective_ = &entry->second;
    }
  }

  void read_column(const Fields& fields) {
    if (fields.size() == 3 && is_one_of(fields[1], {"'marker'"})) {
      if (!is_one_of(fields[2], {among_integers_ ? "'intend'" : "'intorg'"}))
        fail("markers must alternate between 'INTORG' and 'INTEND'");
      among_integers_ = !among_integers_;
      return;
    }
    if (fields.size() != 3 && fields.size() != 5)
      fail("expected a column, then one or two pairs of a row and a number");
    const int column = program_.add_variable(fields[0], line_);
    if (column == std::ssize(columns_)) columns_.push_back({among_integers_});
    if (column + 1 != std::ssize(columns_))
      fail(fmt::format("the entries of the column {} must be together", shown(fields[0])));
    for (std::size_t i = 1; i < fields.size(); i += 2) {
      Row& row = row_named(fields[i]);
      if (std::exchange(row.latest_column, column) == column)
        fail(fmt::format("the column {} has two entries in the row {}", shown(fields[0]), shown(fields[i])));
      const double value = number(fields[i + 1]);
      if (std::isinf(value)) fail(why_not_finite(fields[i + 1]));
      if (&row == objective_) program_.polytope.variables[column].objective = value;
      if (row.type != 'n' && value != 0)
        program_.polytope.constraints[row.constraint].terms.push_back({column, value});
    }
  }

  /// An entry of RHS or RANGES, with or without the name of its set.
  void read_row_values(const Fields& fields) {
    if (fields.size() < 2 || fields.size() > 5) fail("expected one or two pairs of a row and a number");
    for (std::size_t i = fields.size() % 2; i < fields.size(); i += 2) {
      Row& row = row_named(fields[i]);
      const double value = number(fields[i + 1]);
      if (section_ == Section::rhs) set_once(row.side, value, "right-hand side", fields[i]);
      if (section_ == Section::ranges) set_once(row.range, value, "range", fields[i]);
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
    const auto column = program_.find_variable(name);
    if (!column) fail(fmt::format("the column {} is not in COLUMNS, or its number is missing", shown(name)));

    const bool binary = is_one_of(type, {"bv"});
    const Variable unstated = binary ? Variable{{}, 0, 1} : Variable{};
    const auto value = bound_has_value(type) ? std::optional(number(fields.back())) : std::nullopt;
    Column& bounds = columns_[*column];
    if (sets_lower) set_once(bounds.lower, value.value_or(unstated.lower), "lower bound", name);
    if (sets_upper) set_once(bounds.upper, value.value_or(unstated.upper), "upper bound", name);
    if (sets_upper) bounds.upper_line = line_;
    if (binary || is_one_of(type, {"li", "ui"})) program_.mark_integer(*column);
  }

  /// Solvers disagree on whether the first or the last of two values counts.
  void set_once(std::optional<double>& slot, double value, std::string_view what,
                std::string_view name) const {
    if (slot) fail(fmt::format("{} has a second {}", shown(name), what));
    slot = value;
  }

  Row& row_named(std::string_view name) {
    const auto row = rows_.find(name);
    if (row == rows_.end()) fail(fmt::format("the row {} is not in ROWS", shown(name)));
    return row->second;
  }

  double number(std::string_view word) const {
    const auto value = parse_mps_number(word);
    if (!value) fail(why_not_finite(word));
    return static_cast<double>(*value);
  }

  void finish_column(int index) {
    const Column& column = columns_[index];
    Variable& variable = program_.polytope.variables[index];
    const bool binary = column.marked_integer && !column.lower && !column.upper;
    variable.lower = column.lower.value_or(0);
    variable.upper = column.upper.value_or(binary ? 1 : infinity);
    if (column.marked_integer) program_.mark_integer(index);
    if (!column.lower && variable.upper < 0)
      source_.fail(column.upper_line,
                   fmt::format("{} has a negative upper bound and no lower one, which solvers read in "
                               "different ways; add a bound of type MI or LO",
                               shown(variable.name)));
  }

  LinearProgram finish() {
    for (int index = 0; index < std::ssize(columns_); ++index) finish_column(index);
    for (const auto& [name, row] : rows_)
      if (row.type != 'n') set_bounds(program_.polytope.constraints[row.constraint], row);
    // The constant stands on the right-hand side, so its sign is turned.
    if (objective_ != nullptr) program_.polytope.objective_constant -= objective_->side.value_or(0);
    return std::move(program_);
  }

  const Source& source_;
  LinearProgram program_;
  std::unordered_map<std::string_view, Row> rows_;
  const Row* objective_ = nullptr;  ///< the first row of type N; the others are ignored
  std::vector<Column> columns_;
  Section section_ = Section::none;
  std::size_t line_ = 0;
  bool among_integers_ = false;
  bool has_sense_ = false;
};

}  // namespace

Polytope read_mps(const Source& source, const ReadOptions& options) {
  return MpsReader(source).read().finish(options);
}

}  // namespace inandout::formats
