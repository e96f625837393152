#include "host/formats/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/formats/exact_rows.hpp"
#include "host/formats/number.hpp"
#include "host/formats/number_cells.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Labels = Layout::Labels;

class CsvTableReader {
 public:
  explicit CsvTableReader(const Source& source)
      : source_(source), records_(source), numbers_(source), layout_(find_layout(source, records_)) {}

  CsvTable read() && {
    for (std::size_t j = layout_.first_number(); j < layout_.width(); ++j) {
      if (j == layout_.sense_column) continue;
      ++csv_.table.columns;
      if (!layout_.header.cells.empty()) csv_.table.column_names.push_back(layout_.header.cells[j]);
    }
    Record record;
    for (Records from_top(source_); from_top.next(record) && record.line < layout_.first_row.line;)
      if (record.line > layout_.header.line) check_skipped(record);
    add_row(layout_.first_row);
    while (records_.next(record)) record.is_comment ? check_skipped(record) : add_row(record);
    numbers_.check_unambiguous();
    csv_.layout = std::move(layout_);
    return std::move(csv_);
  }

 private:
  const std::string& first_label() const { return layout_.first_row.cells[layout_.margin]; }

  /// Among labelled rows, one such as "# of trucks" looks the same as a row that is commented out. Split at
  /// blanks, one with a long label looks like a title.
  void check_skipped(const Record& skipped) const {
    const std::size_t count = layout_.width() - layout_.first_number();
    const auto is_value = [](std::string_view cell) { return looks_numeric(cell) || parse_sense(cell); };
    if (layout_.labels != Labels::none && skipped.cells.size() > count && (skipped.is_comment || count > 1) &&
        std::ranges::all_of(Cells(skipped.cells).last(count), is_value))
      source_.fail(skipped.line,
                   "this line may be a comment or a labelled row; delete it, or put its label in quotes");
  }

  void add_row(const Record& record) {
    const Cells cells = record.cells;
    if (cells.size() != layout_.width())
      source_.fail(record.line, fmt::format("the count of cells is {}, but on line {} it is {}", cells.size(),
                                            layout_.first_row.line, layout_.width()));
    source_.check_size(0, csv_.table.rows + 1, record.line);
    for (std::size_t j = 0; j < layout_.margin; ++j)
      if (!cells[j].empty()) numbers_.refuse("", layout_.first_row.line, j + 1);
    if (layout_.labels != Labels::none) add_label(cells[layout_.margin], record.line);
    for (std::size_t j = layout_.first_number(); j < layout_.width(); ++j) {
      if (j == layout_.sense_column) continue;
      csv_.table.values.push_back(numbers_.read(cells[j], record.line, j + 1));
      csv_.has_long_exact = csv_.has_long_exact || is_long_exact(cells[j]);
    }
    if (layout_.sense_column) {
      const auto sense = parse_sense(cells[*layout_.sense_column]);
      if (!sense) source_.fail(record.line, shown(cells[*layout_.sense_column]) + " is none of <=, >= and =");
      csv_.senses.push_back(*sense);
    }
    csv_.row_lines.push_back(record.line);
    ++csv_.table.rows;
  }

  void add_label(const std::string& label, std::size_t line) {
    // Numbers further down show that the first cell was a mistyped number, not a label.
    if (layout_.labels == Labels::text && looks_numeric(label))
      numbers_.refuse(first_label(), layout_.first_row.line, layout_.margin + 1);
    if (layout_.labels == Labels::counted &&
        parse_count(label) != parse_count(first_label()).value_or(0) + csv_.table.rows)
      source_.fail(
          line, fmt::format(
                    "the column {} does not count the rows; rename it if it holds values, or else delete it",
                    shown(layout_.header.cells[layout_.margin])));
    if (is_one_of(label, {"total", "sum", "mean", "average"}) && csv_.table.rows > 1 && !records_.peek_row())
      source_.fail(line,
                   fmt::format("the last row, {}, may be a summary; delete or rename it", shown(label)));
    csv_.table.row_names.push_back(label);
  }

  const Source& source_;
  Records records_;
  NumberCells numbers_;
  Layout layout_;
  CsvTable csv_;
};

}  // namespace

CsvTable read_csv_table(const Source& source) { return CsvTableReader(source).read(); }

Table read_labelled_table(const Source& source) {
  CsvTable csv = read_csv_table(source);
  if (!csv.senses.empty()) source.fail(csv.row_lines[0], "a vector or matrix has no column of senses");
  Table& table = csv.table;
  for (std::vector<std::string>* names : {&table.row_names, &table.column_names})
    if (counts_from(0, *names) || counts_from(1, *names)) names->clear();
  table.column_names_in_doubt = !table.column_names.empty() &&
                                (csv.layout.header.is_comment || counts_from(1, table.column_names, "V"));
  return std::move(table);
}

}  // namespace inandout::formats
