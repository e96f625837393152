#include "host/formats/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

#include "host/formats/number.hpp"
#include "host/formats/records.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Cells = std::span<const std::string>;

std::string with_decimal_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

/// Whether the cell was meant as a number, even if it is not a valid one.
bool looks_numeric(std::string_view cell) {
  return is_one_of(cell, {"nan", "-nan", "#n/a"}) || parse_number(with_decimal_point(std::string(cell))) ||
         (std::ranges::any_of(cell, is_digit) &&
          cell.find_first_not_of("0123456789+-.,/%$()' ") == std::string_view::npos);
}

/// Whether the cells are 0, 1, 2, ..., as pandas names columns by default.
bool counts_from_zero(Cells cells) {
  std::size_t expected = 0;
  return std::ranges::all_of(cells, [&](const std::string& cell) { return parse_count(cell) == expected++; });
}

/// Reads numbers with a decimal point or a decimal comma, and refuses a file that leaves open which it uses.
class NumberCells {
 public:
  explicit NumberCells(const Source& source) : source_(source) {}

  double read(const std::string& cell, std::size_t line, std::size_t column) {
    if (cell.empty()) source_.fail(line, fmt::format("column {} is empty; write 0 if that is meant", column));
    const std::size_t comma = cell.find(',');
    const auto value =
        comma == std::string::npos ? parse_finite(cell) : parse_finite(with_decimal_point(cell));
    if (!value) source_.fail(line, fmt::format("in column {}, {}", column, why_not_finite(cell)));

    has_point_ = has_point_ || cell.find('.') != std::string::npos;
    if (comma != std::string::npos) {
      if (comma_line_ == 0) comma_line_ = line, comma_cell_ = cell;
      comma_is_decimal_ = comma_is_decimal_ || !may_group_thousands(cell, comma);
    }
    return *value;
  }

  void check_unambiguous() const {
    if (comma_line_ != 0 && (has_point_ || !comma_is_decimal_))
      source_.fail(comma_line_,
                   fmt::format("the comma in {} may mark decimals or thousands; save the numbers "
                               "with decimal points and no thousands separators",
                               shown(comma_cell_)));
  }

 private:
  static bool may_group_thousands(std::string_view cell, std::size_t comma) {
    const std::size_t first_digit = cell.find_first_of("0123456789");
    return cell.size() - comma == 4 && is_digits(cell.substr(comma + 1)) && first_digit < comma &&
           comma - first_digit <= 3 && cell[first_digit] != '0';
  }

  const Source& source_;
  std::string comma_cell_;
  std::size_t comma_line_ = 0;
  bool has_point_ = false;
  bool comma_is_decimal_ = false;
};

class SheetReader {
 public:
  explicit SheetReader(const Source& source) : source_(source), records_(source), numbers_(source) {}

  Sheet read() && {
    Record record;
    find_first_row(record);
    lay_out(record);
    do {
      if (!record.is_comment) add_row(record);
    } while (records_.next(record));
    numbers_.check_unambiguous();
    return std::move(sheet_);
  }

 private:
  /// Moves past titles and the header. A first row with a typing error in it must not pass for either.
  void find_first_row(Record& record) {
    while (records_.next(record)) {
      if (record.is_comment) {
        // np.savetxt writes its header as a comment. Split at blanks, prose would pass for one too.
        const bool may_be_header =
            !records_.splits_at_blanks() && std::ranges::none_of(record.cells, looks_numeric);
        if (may_be_header && (header_.cells.empty() || header_.is_comment)) header_ = record;
      } else if (holds_numbers(record.cells)) {
        return;
      } else {
        header_ = record;
      }
    }
    source_.fail("there are no rows of numbers");
  }

  bool holds_numbers(Cells cells) const {
    const bool is_pandas_header = header_.cells.empty() && cells[0].empty() &&
                                  counts_from_zero(cells.subspan(1)) && next_row_has_label();
    if (is_pandas_header) return false;
    if (cells.size() == 1 && !records_.splits_at_blanks()) return parse_number(cells[0]).has_value();
    const auto numeric = static_cast<std::size_t>(std::ranges::count_if(cells, looks_numeric));
    // Split at blanks, a title with a date in it has numeric cells too, but fewer than words.
    return records_.splits_at_blanks() ? 2 * numeric >= cells.size() : numeric > 0;
  }

  std::optional<Record> next_row() const {
    Records ahead = records_;
    for (Record record; ahead.next(record);)
      if (!record.is_comment) return record;
    return std::nullopt;
  }

  bool next_row_has_label() const {
    const auto row = next_row();
    return row && !row->cells[0].empty();
  }

  void lay_out(const Record& first) {
    width_ = first.cells.size();
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    margin_ = std::ranges::find_if(first.cells, is_filled) - first.cells.begin();
    const std::string& corner = first.cells[margin_];

    std::vector<std::string>& names = header_.cells;
    has_text_labels_ = !looks_numeric(corner) && width_ > margin_ + 1;
    // R leaves out the cell above its row labels.
    if (has_text_labels_ && names.size() + 1 == width_ && names.size() > 1) names.insert(names.begin(), "");
    const bool has_header = names.size() == width_;
    if (has_header && margin_ > 0 && is_filled(names[margin_ - 1])) numbers_.read("", first.line, margin_);
    const bool has_index =
        has_header && is_one_of(names[margin_], {"", "id", "index", "row", "no", "no.", "#", "name", "label",
                                                 "constraint", "unnamed: 0"});
    first_number_ = margin_ + (has_text_labels_ || (has_index && width_ > margin_ + 1) ? 1 : 0);
    has_text_labels_ = has_text_labels_ && !has_index;
    sheet_.table.columns = width_ - first_number_;

    if (has_header) {
      sheet_.column_names.assign(names.begin() + static_cast<std::ptrdiff_t>(first_number_), names.end());
      sheet_.header_line = header_.line;
    } else if (std::ranges::count_if(names, is_filled) > 1 && !header_.is_comment &&
               !records_.splits_at_blanks() && names.size() + 1 >= width_) {
      source_.fail(header_.line, fmt::format("the header has {} cells, but line {} has {}", names.size(),
                                             first.line, width_));
    } else {
      refuse_numbered_header(first);
    }
  }

  void refuse_numbered_header(const Record& first) const {
    if (width_ < 2 || !counts_from_zero(first.cells)) return;
    const auto second = next_row();
    const auto has_point = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    if (second && (width_ > 4 || std::ranges::all_of(second->cells, has_point)))
      source_.fail(first.line,
                   "0, 1, 2, ... may be a header or a row; delete it, or put a header of names above");
  }

  void add_row(const Record& record) {
    const Cells cells = record.cells;
    if (cells.size() != width_)
      source_.fail(record.line, fmt::format("there are {} cells, but line {} has {}", cells.size(),
                                            sheet_.row_lines.front(), width_));
    source_.check_size(0, sheet_.table.rows + 1, record.line);
    for (std::size_t j = 0; j < margin_; ++j)
      if (!cells[j].empty()) numbers_.read("", sheet_.row_lines.front(), j + 1);
    if (first_number_ > margin_) add_label(cells[margin_]);
    for (std::size_t j = first_number_; j < width_; ++j)
      sheet_.table.values.push_back(numbers_.read(cells[j], record.line, j + 1));
    sheet_.row_lines.push_back(record.line);
    ++sheet_.table.rows;
  }

  void add_label(const std::string& label) {
    // Numbers further down show that the first cell was a mistyped number, not a label.
    if (has_text_labels_ && looks_numeric(label))
      numbers_.read(sheet_.row_names.front(), sheet_.row_lines.front(), margin_ + 1);
    sheet_.row_names.push_back(label);
  }

  const Source& source_;
  Records records_;
  NumberCells numbers_;
  Record header_;
  Sheet sheet_;
  std::size_t width_ = 0;
  std::size_t margin_ = 0;  ///< empty columns on the left
  std::size_t first_number_ = 0;
  bool has_text_labels_ = false;  ///< labels that only their being text marks as such
};

}  // namespace

Sheet read_sheet(const Source& source) { return SheetReader(source).read(); }

}  // namespace inandout::formats
