#include "host/formats/sheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_set>

#include "host/formats/exact_rows.hpp"
#include "host/formats/number.hpp"
#include "host/formats/number_cells.hpp"
#include "host/formats/records.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Cells = std::span<const std::string>;

bool is_filled(const std::string& cell) { return !cell.empty(); }

bool looks_like_unit(std::string_view cell) {
  return cell == "-" || cell.starts_with('(') || cell.starts_with('[');
}

bool names_the_labels(std::string_view name) {
  return is_one_of(name,
                   {"id", "index", "row", "no", "no.", "#", "name", "label", "constraint", "unnamed: 0"});
}

/// Whether the cells are consecutive numbers, each after the prefix.
bool counts_from(std::size_t expected, Cells cells, std::string_view prefix = "") {
  return std::ranges::all_of(cells, [&](std::string_view cell) {
    return cell.starts_with(prefix) && parse_count(cell.substr(prefix.size())) == expected++;
  });
}

/// np.savetxt writes its header as a comment, and separates the names as the user typed them.
std::vector<std::string> names_in(const Record& comment, std::size_t width) {
  if (comment.cells.size() == width) return comment.cells;
  std::string text = fmt::format("{}", fmt::join(comment.cells, " "));
  std::ranges::replace_if(text, [](char c) { return c == ',' || c == ';' || c == '|'; }, ' ');
  std::vector<std::string> names;
  for (std::string_view rest = text; names.size() <= width && !first_word(rest).empty();)
    names.emplace_back(take_word(rest));
  return names;
}

class SheetReader {
 public:
  explicit SheetReader(const Source& source) : source_(source), records_(source), numbers_(source) {}

  Sheet read() && {
    Record record;
    find_first_row(record);
    lay_out(record);
    Records from_top(source_);
    for (Record above; from_top.next(above) && above.line < record.line;)
      if (above.line > sheet_.header_line) check_skipped(above);
    do {
      record.is_comment ? check_skipped(record) : add_row(record);
    } while (records_.next(record));
    numbers_.check_unambiguous();
    return std::move(sheet_);
  }

 private:
  /// Moves past titles and the header. A first row with a typing error in it must not pass for either.
  void find_first_row(Record& record) {
    while (records_.next(record)) {
      const Cells cells = record.cells;
      if (record.is_comment) {
        if (std::ranges::none_of(cells, looks_numeric) || names_the_bound(cells.back())) comment_ = record;
      } else if (holds_numbers(cells) && !is_numeric_header(cells)) {
        return;
      } else if (!continues_header(record)) {
        header_ = record;
      }
    }
    source_.fail("there are no rows of numbers");
  }

  bool holds_numbers(Cells cells) const {
    if (cells.size() == 1 && !records_.splits_at_blanks()) return parse_number(cells[0]).has_value();
    const auto numeric = static_cast<std::size_t>(std::ranges::count_if(cells, looks_numeric));
    // Split at blanks, a title with a date in it has numeric cells too, but fewer than words.
    return records_.splits_at_blanks() ? 2 * numeric >= cells.size() : numeric > 0;
  }

  /// Such as "2024,2025,b", or pandas' default names 0, 1, 2, ... beside its index.
  bool is_numeric_header(Cells cells) const {
    if (header_.cells.size() >= cells.size() && std::ranges::count_if(header_.cells, is_filled) > 1)
      return false;
    if (std::ranges::any_of(cells.subspan(1), names_the_bound)) return true;
    const auto row = next_row();
    if (!row || row->cells[0].empty()) return false;
    const Cells names = cells.subspan(1);
    if (names_the_labels(cells[0])) return counts_from(0, names) && row->cells[0] != cells[0];
    if (cells[0].empty())
      return counts_from(0, names) || !looks_numeric(row->cells[0]) || row->cells[0] == names[0];
    return records_.splits_at_blanks() && counts_from(0, cells) && row->cells.size() == cells.size() + 1;
  }

  /// A row of units, or the line on which pandas prints the name of its index.
  bool continues_header(const Record& record) const {
    if (records_.splits_at_blanks() && header_.is_indented && record.cells.size() == 1)
      return !record.is_indented;
    return record.cells.size() == header_.cells.size() && std::ranges::any_of(record.cells, looks_like_unit);
  }

  std::optional<Record> next_row() const {
    Records ahead = records_;
    for (Record record; ahead.next(record);)
      if (!record.is_comment) return record;
    return std::nullopt;
  }

  void lay_out(const Record& first) {
    const Cells cells = first.cells;
    width_ = cells.size();
    margin_ = std::ranges::find_if(cells, is_filled) - cells.begin();
    first_label_ = cells[margin_];
    for (std::size_t j = std::max(margin_ + 3, width_) - 2; j < width_; ++j)
      if (parse_sense(cells[j])) sense_column_ = j;
    if (width_ > margin_ + 1 && !looks_numeric(first_label_)) labels_ = Labels::text;
    if (width_ > 1 && first.quotes_first_only && is_digits(first_label_)) labels_ = Labels::any;

    const bool has_header = find_header(first);
    has_header ? check_header(first) : check_lack_of_header(first);
    const Cells names = header_.cells;
    if (has_header && width_ > margin_ + 1) {
      if (names_the_labels(names[margin_])) labels_ = labels_ == Labels::none ? Labels::counted : Labels::any;
      if (names[margin_].empty()) labels_ = Labels::any;
    }
    sheet_.first_number = margin_ + (labels_ == Labels::none ? 0 : 1);
    sheet_.header_line = has_header ? header_.line : 0;
    for (std::size_t j = sheet_.first_number; j < width_; ++j) {
      if (j == sense_column_) continue;
      ++sheet_.table.columns;
      if (has_header) sheet_.table.column_names.push_back(names[j]);
    }
  }

  /// Leaves a name for each column in `header_`, if it can.
  bool find_header(const Record& first) {
    std::vector<std::string>& names = header_.cells;
    if (lacks_corner(first)) names.insert(names.begin(), "");
    if (names.size() == width_) return true;
    std::vector<std::string> commented = names_in(comment_, width_);
    if (commented.size() != width_) return false;
    sheet_.header_is_delimited = !records_.splits_at_blanks() && comment_.cells.size() == width_;
    header_ = {std::move(commented), comment_.line, true};
    return sheet_.table.column_names_in_doubt = true;
  }

  /// R and pandas leave out the cell above their row labels, even where those are numbers.
  bool lacks_corner(const Record& first) const {
    const Cells names = header_.cells;
    if (names.empty() || names.size() + 1 != width_) return false;
    if (labels_ != Labels::none) return names.size() > 1 || records_.splits_at_blanks();
    const bool is_printed = records_.splits_at_blanks() && header_.is_indented && !first.is_indented;
    if (!is_printed && (names.size() == 1 || !names_the_bound(names.back()))) return false;
    // Row numbers are whole, and none comes twice.
    std::unordered_set<std::string> seen;
    Records ahead = records_;
    Record row = first;
    do {
      if (!row.is_comment && !(is_digits(row.cells[0]) && seen.insert(row.cells[0]).second)) return false;
    } while (seen.size() <= max_constraints && ahead.next(row));
    return true;
  }

  void check_header(const Record& first) const {
    const Cells names = header_.cells;
    if (margin_ > 0 && is_filled(names[margin_ - 1])) numbers_.refuse("", first.line, margin_);
    if (records_.splits_at_blanks() && looks_numeric(names[0]) &&
        std::ranges::none_of(names, names_the_bound))
      source_.fail(header_.line, "this line is neither a header nor a row of numbers");
  }

  void check_lack_of_header(const Record& first) const {
    const Cells names = header_.cells;
    const bool is_header = !records_.splits_at_blanks() || (!names.empty() && names_the_bound(names.back()));
    if (is_header && names.size() + 1 >= width_ && std::ranges::count_if(names, is_filled) > 1)
      source_.fail(header_.line, fmt::format("the header has {} cells, but line {} has {}", names.size(),
                                             first.line, width_));
    if (const auto words = names_in(comment_, 2);
        words.size() == 2 && names_the_bound(words[0]) && is_one_of(words[1], {"a", "-a"}))
      source_.fail(comment_.line, "the bound must be the last column, but this comment puts it first");
    if (width_ < 2 || !counts_from(0, first.cells)) return;
    const auto second = next_row();
    const auto has_point = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    if (second && (width_ > 4 || std::ranges::all_of(second->cells, has_point)))
      source_.fail(first.line,
                   "0, 1, 2, ... may be a header or a row; delete it, or put a header of names above");
  }

  /// Among labelled rows, one such as "# of trucks" looks the same as a row that is commented out. Split at
  /// blanks, one with a long label looks like a title.
  void check_skipped(const Record& skipped) const {
    const std::size_t count = width_ - sheet_.first_number;
    const auto is_value = [](std::string_view cell) { return looks_numeric(cell) || parse_sense(cell); };
    if (labels_ != Labels::none && skipped.cells.size() > count && (skipped.is_comment || count > 1) &&
        std::ranges::all_of(Cells(skipped.cells).last(count), is_value))
      source_.fail(skipped.line,
                   "this line may be a comment or a labelled row; delete it, or put its label in quotes");
  }

  void add_row(const Record& record) {
    const Cells cells = record.cells;
    if (cells.size() != width_)
      source_.fail(record.line, fmt::format("the count of cells is {}, but on line {} it is {}", cells.size(),
                                            sheet_.row_lines.front(), width_));
    source_.check_size(0, sheet_.table.rows + 1, record.line);
    for (std::size_t j = 0; j < margin_; ++j)
      if (!cells[j].empty()) numbers_.refuse("", sheet_.row_lines.front(), j + 1);
    if (labels_ != Labels::none) add_label(cells[margin_], record.line);
    for (std::size_t j = sheet_.first_number; j < width_; ++j) {
      if (j == sense_column_) continue;
      sheet_.table.values.push_back(numbers_.read(cells[j], record.line, j + 1));
      sheet_.has_long_exact = sheet_.has_long_exact || is_long_exact(cells[j]);
    }
    if (sense_column_) {
      const auto sense = parse_sense(cells[*sense_column_]);
      if (!sense) source_.fail(record.line, shown(cells[*sense_column_]) + " is none of <=, >= and =");
      sheet_.senses.push_back(*sense);
    }
    sheet_.row_lines.push_back(record.line);
    ++sheet_.table.rows;
  }

  void add_label(const std::string& label, std::size_t line) {
    // Numbers further down show that the first cell was a mistyped number, not a label.
    if (labels_ == Labels::text && looks_numeric(label))
      numbers_.refuse(first_label_, sheet_.row_lines.front(), margin_ + 1);
    if (labels_ == Labels::counted &&
        parse_count(label) != parse_count(first_label_).value_or(0) + sheet_.table.rows)
      source_.fail(
          line, fmt::format(
                    "the column {} does not count the rows; rename it if it holds values, or else delete it",
                    shown(header_.cells[margin_])));
    if (is_one_of(label, {"total", "sum", "mean", "average"}) && sheet_.table.rows > 1 && !next_row())
      source_.fail(line,
                   fmt::format("the last row, {}, may be a summary; delete or rename it", shown(label)));
    sheet_.table.row_names.push_back(label);
  }

  /// What the first column must hold to count as row labels.
  enum class Labels { none, text, counted, any };

  const Source& source_;
  Records records_;
  NumberCells numbers_;
  Record header_;
  Record comment_;  ///< the last one above the numbers that may be a header
  Sheet sheet_;
  std::size_t width_ = 0;
  std::size_t margin_ = 0;  ///< empty columns on the left
  std::optional<std::size_t> sense_column_;
  Labels labels_ = Labels::none;
  std::string first_label_;
};

}  // namespace

Sheet read_sheet(const Source& source) { return SheetReader(source).read(); }

Table read_labelled_table(const Source& source) {
  Sheet sheet = read_sheet(source);
  if (!sheet.senses.empty()) source.fail(sheet.row_lines[0], "a vector or matrix has no column of senses");
  Table& table = sheet.table;
  for (std::vector<std::string>* names : {&table.row_names, &table.column_names})
    if (counts_from(0, *names) || counts_from(1, *names)) names->clear();
  table.column_names_in_doubt =
      !table.column_names.empty() && (table.column_names_in_doubt || counts_from(1, table.column_names, "V"));
  return std::move(table);
}

bool names_the_bound(std::string_view name) { return is_one_of(name, {"b", "rhs", "bound", "limit"}); }

}  // namespace inandout::formats
