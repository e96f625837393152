#include "host/formats/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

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

/// Whether the cells are 0, 1, 2, ..., as pandas names columns by default.
bool counts_from_zero(Cells cells) {
  std::size_t expected = 0;
  return std::ranges::all_of(cells, [&](const std::string& cell) { return parse_count(cell) == expected++; });
}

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
      } else if (record.cells.size() != header_.cells.size() ||
                 std::ranges::none_of(record.cells, looks_like_unit)) {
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
    margin_ = std::ranges::find_if(first.cells, is_filled) - first.cells.begin();
    first_label_ = first.cells[margin_];
    const bool has_text_labels = !looks_numeric(first_label_) && width_ > margin_ + 1;

    std::vector<std::string>& names = header_.cells;
    // R leaves out the cell above its row labels.
    if (has_text_labels && names.size() + 1 == width_ && names.size() > 1) names.insert(names.begin(), "");
    const bool has_header = names.size() == width_;
    has_header ? check_header(first) : check_lack_of_header(first);

    if (has_text_labels) labels_ = Labels::text;
    if (has_header && width_ > margin_ + 1) {
      if (names_the_labels(names[margin_])) labels_ = has_text_labels ? Labels::any : Labels::counted;
      if (names[margin_].empty()) labels_ = Labels::any;
    }
    first_number_ = margin_ + (labels_ == Labels::none ? 0 : 1);
    sheet_.table.columns = width_ - first_number_;
    if (has_header) {
      sheet_.column_names.assign(names.begin() + static_cast<std::ptrdiff_t>(first_number_), names.end());
      sheet_.header_line = header_.line;
    }
  }

  void check_header(const Record& first) const {
    const Cells names = header_.cells;
    if (margin_ > 0 && is_filled(names[margin_ - 1])) numbers_.refuse("", first.line, margin_);
    if (records_.splits_at_blanks() && looks_numeric(names[0]))
      source_.fail(header_.line, "this line is neither a header nor a row of numbers");
  }

  void check_lack_of_header(const Record& first) const {
    const Cells names = header_.cells;
    if (!header_.is_comment && !records_.splits_at_blanks() && names.size() + 1 >= width_ &&
        std::ranges::count_if(names, is_filled) > 1)
      source_.fail(header_.line, fmt::format("the header has {} cells, but line {} has {}", names.size(),
                                             first.line, width_));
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
      source_.fail(record.line, fmt::format("the count of cells is {}, but on line {} it is {}", cells.size(),
                                            sheet_.row_lines.front(), width_));
    source_.check_size(0, sheet_.table.rows + 1, record.line);
    for (std::size_t j = 0; j < margin_; ++j)
      if (!cells[j].empty()) numbers_.refuse("", sheet_.row_lines.front(), j + 1);
    if (labels_ != Labels::none) check_label(cells[margin_], record.line);
    for (std::size_t j = first_number_; j < width_; ++j)
      sheet_.table.values.push_back(numbers_.read(cells[j], record.line, j + 1));
    sheet_.row_lines.push_back(record.line);
    ++sheet_.table.rows;
  }

  void check_label(const std::string& label, std::size_t line) const {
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
  }

  /// What the first column must hold to count as row labels.
  enum class Labels { none, text, counted, any };

  const Source& source_;
  Records records_;
  NumberCells numbers_;
  Record header_;
  Sheet sheet_;
  std::size_t width_ = 0;
  std::size_t margin_ = 0;  ///< empty columns on the left
  std::size_t first_number_ = 0;
  Labels labels_ = Labels::none;
  std::string first_label_;
};

}  // namespace

Sheet read_sheet(const Source& source) { return SheetReader(source).read(); }

}  // namespace inandout::formats
