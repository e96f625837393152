#include "host/formats/records.hpp"

#include <algorithm>

#include "host/formats/text.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {
namespace {

/// A spreadsheet's error value also starts with '#', and its row must not vanish as a comment.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') &&
         !is_one_of(line.substr(0, line.find_first_of(",;| \t!?")),
                    {"#n/a", "#div/0", "#value", "#ref", "#name", "#num", "#null", "#spill", "#error"});
}

char find_separator(const Source& source) {
  std::string_view last_row;
  for (std::string_view text = source.text(); last_row.empty() && !text.empty(); source.tick()) {
    const std::size_t start = text.rfind('\n') + 1;
    if (const std::string_view line = text.substr(start);
        std::ranges::any_of(line, is_digit) && !is_comment(line))
      last_row = trimmed(line);
    text = text.substr(0, start > 0 ? start - 1 : 0);
  }

  std::string unquoted;
  bool quoted = std::ranges::count(last_row, '"') % 2 == 1;  // a label may span lines
  for (const char c : last_row) {
    if (c == '"') quoted = !quoted;
    if (!quoted) unquoted += c;
  }
  // A tab beside another separator is padding.
  if (unquoted.find(",\t") != std::string::npos) return ',';
  for (const char separator : {';', '\t', '|', ','})
    if (unquoted.find(separator) != std::string::npos) return separator;
  return ' ';
}

}  // namespace

Records::Records(const Source& source)
    : source_(source), rest_(source.text()), separator_(find_separator(source)) {}

bool Records::next(Record& record) {
  record.cells.clear();
  while (record.cells.empty() && !rest_.empty()) {
    record.line = line_;
    record.is_indented = is_space(rest_[0]);
    record.is_comment = is_comment(rest_.substr(0, rest_.find('\n')));
    if (record.is_comment) rest_.remove_prefix(rest_.find('#') + 1);
    split_line(record);
    while (!record.cells.empty() && record.cells.back().empty()) record.cells.pop_back();
  }
  return !record.cells.empty();
}

std::optional<Record> Records::peek_row() const {
  Records ahead = *this;
  for (Record record; ahead.next(record);)
    if (!record.is_comment) return record;
  return std::nullopt;
}

void Records::split_line(Record& record) {
  // Room for a constant, labels and a spreadsheet's empty columns, while a hostile line stays cheap.
  constexpr std::size_t max_cells = 2 * max_variables;
  do {
    if (record.cells.size() == max_cells) source_.check_size(max_cells, 0, line_);
    skip_padding();
    source_.tick();
    const bool quoted = rest_.starts_with('"') && !record.is_comment;
    if (quoted || record.cells.empty()) record.quotes_first_only = quoted && record.cells.empty();
    std::string cell = quoted ? take_quoted() : std::string();
    cell += take_plain();
    record.cells.emplace_back(trimmed(cell));
    if (!rest_.starts_with(separator_) && !(splits_at_blanks() && rest_.starts_with('\t'))) break;
    rest_.remove_prefix(1);
  } while (true);
  take_line(rest_);
  ++line_;
}

std::string Records::take_quoted() {
  std::string cell;
  while (rest_.starts_with('"')) {
    const std::size_t close = rest_.find('"', 1);
    if (close == std::string_view::npos) source_.fail(line_, "a quote is never closed");
    cell += rest_.substr(1, close - 1);
    rest_.remove_prefix(close + 1);
    if (rest_.starts_with('"')) cell += '"';
  }
  line_ += std::ranges::count(cell, '\n');
  return cell;
}

std::string_view Records::take_plain() {
  const auto end = std::ranges::find_if(
      rest_, [&](char c) { return c == separator_ || c == '\n' || (splits_at_blanks() && c == '\t'); });
  const std::string_view cell(rest_.begin(), end);
  rest_.remove_prefix(cell.size());
  return cell;
}

void Records::skip_padding() {
  while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) rest_.remove_prefix(1);
}

}  // namespace inandout::formats
