#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "host/formats/exact_rows.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

/// The words of a file, without its comments.
class Words {
 public:
  explicit Words(const Source& source) : source_(source), later_lines_(source.text()) {}

  /// The next word on this line, or an empty one.
  std::string_view peek() const { return at_line_end() ? std::string_view{} : first_word(rest_of_line_); }

  /// The next word on this or a later line; empty at the end of the file.
  std::string_view next() {
    for (;; ++line_) {
      source_.tick();
      const std::string_view word = take_word(rest_of_line_);
      if (!word.empty() && !starts_comment(word)) return word;
      if (later_lines_.empty()) return rest_of_line_ = {};
      rest_of_line_ = take_line(later_lines_);
    }
  }

  /// As `next`, but takes the stars that lrs prints for an unknown row count as a word.
  std::string_view next_row_count() {
    for (; at_line_end() && !later_lines_.empty(); ++line_) {
      rest_of_line_ = take_line(later_lines_);
      std::string_view after = rest_of_line_;
      if (is_stars(take_word(after)) && is_digits(first_word(after)))
        return ++line_, take_word(rest_of_line_);
    }
    return next();
  }

  static bool is_stars(std::string_view word) {
    return word.size() > 2 && word.find_first_not_of('*') == std::string_view::npos;
  }

  bool at_line_end() const {
    const auto first = std::ranges::find_if_not(rest_of_line_, is_space);
    return first == rest_of_line_.end() || starts_comment({first, rest_of_line_.end()});
  }

  void skip_line() { rest_of_line_ = {}; }
  std::size_t line() const { return line_; }

 private:
  static bool starts_comment(std::string_view word) { return word.starts_with('*') || word.starts_with('#'); }

  const Source& source_;
  std::string_view rest_of_line_;
  std::string_view later_lines_;
  std::size_t line_ = 0;
};

/// Row b, c means b + c . x >= 0. Exact tools print integers beyond a double's range, so those are rescaled.
Constraint to_constraint(std::span<const long double> row, std::string name) {
  long double largest = 0;
  for (const long double value : row) largest = std::max(largest, std::abs(value));
  constexpr long double safe_size = 1e150L;  // its square, and a sum of many such, still fits a double
  const bool extreme = largest > safe_size || (largest > 0 && largest < 1 / safe_size);
  const long double scale = extreme ? std::scalbn(1.0L, -std::ilogb(largest)) : 1;

  Constraint constraint{std::move(name), {}, -infinity, static_cast<double>(scale * row[0])};
  constraint.terms.reserve(row.size() - std::ranges::count(row, 0));
  for (std::size_t j = 1; j < row.size(); ++j)
    if (const auto value = static_cast<double>(scale * row[j]); value != 0)
      constraint.terms.push_back({static_cast<int>(j - 1), -value});
  return constraint;
}

class IneReader {
 public:
  explicit IneReader(const Source& source) : source_(source), words_(source) {}

  Polytope read() && {
    if (!read_options()) source_.fail("there is no 'begin' line, which a cdd/lrs file must have");
    read_size();
    if (!is_one_of(words_.next(), {"integer", "rational", "real"}))
      fail("the line after 'begin' must hold the rows, the columns, and integer, rational or real");
    read_rows(true);
    if (read_options()) fail("a second 'begin' follows; keep one polytope in a file");
    return finish();
  }

  Polytope read_latte() && {
    read_size();
    read_rows(false);
    for (std::string_view word; !(word = words_.next()).empty();) {
      if (is_one_of(word, {"linearity"})) {
        read_linearity();
      } else if (is_one_of(word, {"nonnegative"})) {
        read_nonnegative_list();
      } else {
        fail(fmt::format("expected linearity or nonnegative after the {} rows declared, but found {}",
                         polytope_.constraints.size(), shown(word)));
      }
    }
    return finish();
  }

 private:
  struct Equality {
    std::size_t row;
    std::size_t line;
  };

  Polytope finish() {
    for (const auto [row, line] : equalities_) {
      if (row == 0 || row > polytope_.constraints.size())
        source_.fail(line, fmt::format("linearity names row {}, but the rows are 1 to {}", row,
                                       polytope_.constraints.size()));
      polytope_.constraints[row - 1].lower = polytope_.constraints[row - 1].upper;
    }
    if (nonnegative_)
      for (Variable& variable : polytope_.variables) variable.lower = 0;
    if (exact_) exact_->check(source_, polytope_);
    return std::move(polytope_);
  }

  /// Goes over the rows again, which only a file with long numbers pays for.
  ExactRows read_exactly(Words words) const {
    ExactRows exact;
    std::vector<std::string_view> row(columns_);
    for (std::size_t i = 0; i < polytope_.constraints.size(); ++i) {
      for (std::string_view& word : row) word = words.next();
      exact.add(row);
    }
    return exact;
  }

  [[noreturn]] void fail(std::string_view cause) const { source_.fail(words_.line(), cause); }

  std::size_t count(std::string_view word, std::string_view what) const {
    const auto value = parse_count(word);
    if (!value) fail(fmt::format("expected {}, but found {}", what, word.empty() ? "the end" : shown(word)));
    return *value;
  }

  /// Reads titles and options up to `begin`, and says whether there was one.
  bool read_options() {
    for (std::string_view word; !(word = words_.next()).empty();) {
      const bool alone = words_.at_line_end();
      const bool before_number = is_digits(words_.peek());
      if (is_one_of(word, {"begin"}) && (alone || before_number)) return true;
      if (is_one_of(word, {"v-representation"}) || (is_one_of(word, {"hull"}) && alone))
        fail(vertex_list_advice);

      if (is_one_of(word, {"linearity"}) ||
          (is_one_of(word, {"equality", "partial_enum"}) && before_number)) {
        read_linearity();
      } else if (is_one_of(word, {"nonnegative"})) {
        if (!alone) fail("the option 'nonnegative' needs a line of its own; start a title with '*'");
        nonnegative_ = true;
      } else if (is_one_of(word, {"maximize", "minimize"}) && columns_ > 0) {
        read_objective(is_one_of(word, {"maximize"}));
      } else if (!is_one_of(word, {"h-representation"})) {
        words_.skip_line();  // a title, or an option that does not change the polytope
      }
    }
    return false;
  }

  void read_linearity() {
    const std::size_t listed = count(words_.next(), "the number of equalities");
    for (std::size_t i = 0; i < listed; ++i)
      equalities_.push_back({count(words_.next(), "a row number for linearity"), words_.line()});
    if (is_digits(words_.peek())) fail(fmt::format("linearity lists more rows than its count of {}", listed));
  }

  void read_nonnegative_list() {
    for (std::size_t left = count(words_.next(), "the number of nonnegative variables"); left > 0; --left) {
      const std::size_t variable = count(words_.next(), "a variable's number");
      if (variable == 0 || variable >= columns_)
        fail(fmt::format("nonnegative names variable {}, but the variables are 1 to {}", variable,
                         columns_ - 1));
      polytope_.variables[variable - 1].lower = 0;
    }
  }

  void read_objective(bool maximise) {
    polytope_.maximise = maximise;
    for (std::size_t j = 0; j < columns_; ++j) {
      const auto value = parse_finite(words_.next());
      if (!value) fail(fmt::format("the objective needs {} finite numbers, the constant first", columns_));
      (j == 0 ? polytope_.objective_constant : polytope_.variables[j - 1].objective) = *value;
    }
  }

  void read_size() {
    if (const std::string_view rows = words_.next_row_count(); !Words::is_stars(rows))
      declared_rows_ = count(rows, "the number of rows");
    columns_ = count(words_.next(), "the number of columns");
    if (columns_ < 2) fail("there must be at least 2 columns: the constant and one variable");
    source_.check_size(columns_ - 1, declared_rows_.value_or(0), words_.line());
    polytope_ = Polytope(columns_ - 1);
  }

  /// Reads up to the word `end` or, in a format that has none, the rows declared.
  void read_rows(bool has_end) {
    const Words start = words_;
    bool long_numbers = false;
    std::vector<long double> row;
    std::size_t row_line = 0;
    std::size_t lines = 0;
    std::size_t overrun_line = 0;  // where the first row starts that shares a line with the next
    while (has_end || polytope_.constraints.size() != declared_rows_) {
      const std::string_view word = words_.next();
      if (has_end && is_one_of(word, {"end"})) break;
      if (word.empty())
        fail(has_end ? "the file is cut short: there is no 'end'"
                     : "the file is cut short: it has fewer rows than declared");
      long_numbers = long_numbers || is_long_exact(word);
      const auto value = parse_number(word);
      if (!value || std::isinf(*value)) fail(why_not_finite(word));
      if (row.empty()) row_line = words_.line();
      row.push_back(*value);
      const bool ends_line = words_.at_line_end();
      if (ends_line) ++lines;
      if (row.size() < columns_) continue;

      if (overrun_line == 0 && !ends_line && parse_number(words_.peek())) overrun_line = row_line;
      const std::size_t number = polytope_.constraints.size() + 1;
      source_.check_size(0, number, row_line);
      polytope_.constraints.push_back(to_constraint(row, row_name(number, row_line)));
      row.clear();
    }

    const std::size_t rows = polytope_.constraints.size();
    // Rows may flow freely over lines if the total is right. With one line for each row or each column,
    // though, the cause is two slips that cancel, or swapped counts.
    const bool flows_freely = row.empty() && declared_rows_ == rows && lines != rows && lines != columns_;
    if (const std::size_t line = overrun_line > 0 ? overrun_line : row_line;
        !row.empty() || (overrun_line > 0 && !flows_freely))
      source_.fail(line, fmt::format("this row does not have the {} numbers declared", columns_));
    if (declared_rows_ && *declared_rows_ != rows)
      fail(fmt::format("'end' comes after {} rows, but {} were declared", rows, *declared_rows_));
    if (long_numbers) exact_ = read_exactly(start);
  }

  const Source& source_;
  Words words_;
  Polytope polytope_;
  std::optional<std::size_t> declared_rows_;
  std::size_t columns_ = 0;
  std::vector<Equality> equalities_;
  std::optional<ExactRows> exact_;
  bool nonnegative_ = false;
};

}  // namespace

Polytope read_ine(const Source& source) { return IneReader(source).read(); }

Polytope read_latte(const Source& source) { return IneReader(source).read_latte(); }

}  // namespace inandout::formats
