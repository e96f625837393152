#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "host/formats/csv_table.hpp"
#include "host/formats/exact_rows.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/records.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

/// Whether every column, the last included, is named as a coordinate: x, y, z or x1, x2, ...
bool names_coordinates(std::span<const std::string> names) {
  return std::ranges::all_of(names, [](std::string_view name) {
    return is_one_of(name, {"x", "y", "z"}) ||
           (is_one_of(name.substr(0, 1), {"x"}) && is_digits(name.substr(1)));
  });
}

void name_variables(const Source& source, const CsvTable& csv, Polytope& polytope) {
  const std::vector<std::string>& names = csv.table.column_names;
  if (names_coordinates(names))
    source.fail(csv.layout.header.line,
                fmt::format("the header suggests points. If the rows are inequalities, name the last column "
                            "'b'. Otherwise, {}",
                            vertex_list_advice));
  // Among columns a, b, c, the name b says nothing.
  const auto bound = std::ranges::find_if(names, names_the_bound);
  const bool is_lettered = bound != names.begin() && is_one_of(*(bound - 1), {"a"});
  if (bound != names.end() && !is_lettered && !names_the_bound(names.back()))
    source.fail(csv.layout.header.line,
                fmt::format("the bound must be the last column, but column {} is named {}",
                            bound - names.begin() + 1, shown(*bound)));

  if (is_one_of(names[names.size() - 2], {"lb", "lower", "lhs", "min"}) &&
      is_one_of(names.back(), {"ub", "upper", "rhs", "max"}))
    source.fail(csv.layout.header.line,
                "a row has one bound, not a range; write two rows, with a column of senses");

  std::unordered_set<std::string_view> seen;
  for (std::size_t j = 0; j < polytope.variables.size(); ++j) {
    std::string& name = polytope.variables[j].name;
    if (!names[j].empty()) name = names[j];
    if (is_one_of(name, {"sense", "csense"}))
      source.fail(csv.layout.header.line,
                  fmt::format("the column {} must hold <=, >= or =, next to the bound", shown(name)));
    if (!seen.insert(name).second)
      source.fail(csv.layout.header.line, fmt::format("two columns are named {}", shown(name)));
  }
}

/// Whether the first column is 0, 1, 2, ... or 1, 2, 3, ... No bounded body has such a column.
bool starts_with_row_numbers(const CsvTable& csv) {
  const Table& table = csv.table;
  const double first = table.values[0];
  bool counts = table.row_names.empty() && csv.senses.empty() && table.rows > 2 && table.columns > 2 &&
                (first == 0 || first == 1);
  for (std::size_t i = 1; counts && i < table.rows; ++i)
    counts = table.values[i * table.columns] == first + static_cast<double>(i);
  return counts;
}

/// Such as the X that R gives to the row numbers of a file that it reads back.
bool may_name_row_numbers(std::string_view name) {
  return name == "X" || is_one_of(name, {"i", "n", "nr", "nr.", "num", "number", "idx", "level_0", "...1"});
}

void check_exact_rows(const Source& source, const CsvTable& csv, Polytope& polytope) {
  ExactRows exact;
  Records records(source);
  for (Record record; records.next(record);) {
    if (record.is_comment || record.line < csv.row_lines.front()) continue;
    std::vector<std::string_view> row;
    for (const std::string& cell : std::span(record.cells).subspan(csv.layout.first_number()))
      if (!parse_sense(cell)) row.emplace_back(cell);
    exact.add(row);
  }
  exact.check(source, polytope);
}

}  // namespace

Polytope read_csv(const Source& source) {
  const CsvTable csv = read_csv_table(source);
  const Table& table = csv.table;
  if (table.columns < 2)
    source.fail(csv.row_lines.front(), "a row needs at least two numbers: the coefficients, then the bound");
  source.check_size(table.columns - 1, table.rows);

  Polytope polytope(table.columns - 1);
  const bool has_names = !table.column_names.empty() && !csv.layout.header_may_be_prose;
  if (has_names) name_variables(source, csv, polytope);
  if (starts_with_row_numbers(csv) && (!has_names || may_name_row_numbers(polytope.variables[0].name)))
    source.fail(csv.row_lines.front(),
                "the first column may number the rows; if so, delete it or name it 'id', and if not, name "
                "its variable in a header");
  for (std::size_t i = 0; i < table.rows; ++i) {
    source.tick();
    const std::span row = std::span(table.values).subspan(i * table.columns, table.columns);
    polytope.add_inequality(row.first(table.columns - 1), row.back());
    polytope.constraints.back().name = row_name(i + 1, csv.row_lines[i]);
    if (!csv.senses.empty()) set_side(polytope.constraints.back(), csv.senses[i], row.back());
  }
  if (csv.has_long_exact) check_exact_rows(source, csv, polytope);
  return polytope;
}

}  // namespace inandout::formats
