#include "host/formats/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

#include "host/formats/number.hpp"
#include "host/formats/number_cells.hpp"
#include "host/formats/sense.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Labels = Layout::Labels;

bool is_filled(const std::string& cell) { return !cell.empty(); }

bool looks_like_unit(std::string_view cell) {
  return cell == "-" || cell.starts_with('(') || cell.starts_with('[');
}

bool names_the_labels(std::string_view name) {
  return is_one_of(name,
                   {"id", "index", "row", "no", "no.", "#", "name", "label", "constraint", "unnamed: 0"});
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

class LayoutFinder {
 public:
  LayoutFinder(const Source& source, Records& records) : source_(source), records_(records) {}

  Layout find() && {
    find_first_row(layout_.first_row);
    const Record& first = layout_.first_row;
    find_columns(first);
    if (!find_header(first)) {
      check_lack_of_header(first);
      return std::move(layout_);
    }
    check_header(first);
    if (layout_.width() > layout_.margin + 1 && !layout_.header_may_be_prose) {
      const std::string& corner = header_.cells[layout_.margin];
      if (names_the_labels(corner))
        layout_.labels = layout_.labels == Labels::none ? Labels::counted : Labels::any;
      if (corner.empty()) layout_.labels = Labels::any;
    }
    layout_.header = std::move(header_);
    return std::move(layout_);
  }

 private:
  /// Finds what the first row shows by itself.
  void find_columns(const Record& first) {
    const Cells cells = first.cells;
    layout_.margin = std::ranges::find_if(cells, is_filled) - cells.begin();
    for (std::size_t j = std::max(layout_.margin + 3, cells.size()) - 2; j < cells.size(); ++j)
      if (parse_sense(cells[j])) layout_.sense_column = j;
    if (cells.size() > layout_.margin + 1 && !looks_numeric(cells[layout_.margin]))
      layout_.labels = Labels::text;
    if (cells.size() > 1 && first.quotes_first_only && is_digits(cells[0])) layout_.labels = Labels::any;
  }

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
    const auto row = records_.peek_row();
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

  /// Leaves a name for each column in `header_`, if it can.
  bool find_header(const Record& first) {
    std::vector<std::string>& names = header_.cells;
    if (lacks_corner(first)) names.insert(names.begin(), "");
    std::vector<std::string> commented = names_in(comment_, layout_.width());
    const auto is_relation = [](std::string_view name) {
      return name.find_first_of("<>=") != std::string::npos;
    };
    if (commented.size() != layout_.width() || std::ranges::any_of(commented, is_relation))
      return names.size() == layout_.width();
    const bool has_bound = std::ranges::any_of(commented, names_the_bound);
    // A comment yields to any other header, but not to what may be a title.
    if (names.size() == layout_.width() &&
        (!has_bound || !records_.splits_at_blanks() || std::ranges::any_of(names, names_the_bound)))
      return true;
    layout_.header_may_be_prose =
        !has_bound && (records_.splits_at_blanks() || comment_.cells.size() != layout_.width());
    header_ = {std::move(commented), comment_.line, true};
    return true;
  }

  /// R and pandas leave out the cell above their row labels, even where those are numbers.
  bool lacks_corner(const Record& first) const {
    const Cells names = header_.cells;
    if (names.empty() || names.size() + 1 != layout_.width()) return false;
    if (layout_.labels != Labels::none) return names.size() > 1 || records_.splits_at_blanks();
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
    if (layout_.margin > 0 && is_filled(names[layout_.margin - 1]))
      NumberCells(source_).refuse("", first.line, layout_.margin);
    if (records_.splits_at_blanks() && looks_numeric(names[0]) &&
        std::ranges::none_of(names, names_the_bound))
      source_.fail(header_.line, "this line is neither a header nor a row of numbers");
  }

  void check_lack_of_header(const Record& first) const {
    const Cells names = header_.cells;
    const bool is_header = !records_.splits_at_blanks() || (!names.empty() && names_the_bound(names.back()));
    if (is_header && names.size() + 1 >= layout_.width() && std::ranges::count_if(names, is_filled) > 1)
      source_.fail(header_.line, fmt::format("the header has {} cells, but line {} has {}", names.size(),
                                             first.line, layout_.width()));
    if (const auto words = names_in(comment_, 2);
        words.size() == 2 && names_the_bound(words[0]) && is_one_of(words[1], {"a", "-a"}))
      source_.fail(comment_.line, "the bound must be the last column, but this comment puts it first");
    if (layout_.width() < 2 || !counts_from(0, first.cells)) return;
    const auto second = records_.peek_row();
    const auto has_point = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    constexpr std::size_t longest_by_chance = 4;  // a real row may be 0, 1, 2, 3, but hardly goes on so
    if (second && (layout_.width() > longest_by_chance || std::ranges::all_of(second->cells, has_point)))
      source_.fail(first.line,
                   "0, 1, 2, ... may be a header or a row; delete it, or put a header of names above");
  }

  const Source& source_;
  Records& records_;
  Record header_;
  Record comment_;  ///< the last one above the numbers that may be a header
  Layout layout_;
};

}  // namespace

Layout find_layout(const Source& source, Records& records) { return LayoutFinder(source, records).find(); }

bool names_the_bound(std::string_view name) { return is_one_of(name, {"b", "rhs", "bound", "limit"}); }

bool counts_from(std::size_t first, Cells cells, std::string_view prefix) {
  return std::ranges::all_of(cells, [&](std::string_view cell) {
    return cell.starts_with(prefix) && parse_count(cell.substr(prefix.size())) == first++;
  });
}

}  // namespace inandout::formats
