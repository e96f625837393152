#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "host/formats/readers.hpp"
#include "host/formats/sheet.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

bool names_the_bound(std::string_view name) { return is_one_of(name, {"b", "rhs", "bound", "limit"}); }

/// Whether every column, the last included, is named as a coordinate: x, y, z or x1, x2, ...
bool names_coordinates(std::span<const std::string> names) {
  return std::ranges::all_of(names, [](std::string_view name) {
    return is_one_of(name, {"x", "y", "z"}) ||
           (is_one_of(name.substr(0, 1), {"x"}) && is_digits(name.substr(1)));
  });
}

void name_variables(const Source& source, const Sheet& sheet, Polytope& polytope) {
  const std::vector<std::string>& names = sheet.column_names;
  if (names_coordinates(names))
    source.fail(sheet.header_line,
                fmt::format("the header suggests points. If the rows are inequalities, name the last column "
                            "'b'. Otherwise, {}",
                            vertex_list_advice));
  // Among columns a, b, c, the name b says nothing.
  const auto bound = std::ranges::find_if(names, names_the_bound);
  const bool is_lettered = bound != names.begin() && is_one_of(*(bound - 1), {"a"});
  if (bound != names.end() && !is_lettered && !names_the_bound(names.back()))
    source.fail(sheet.header_line, fmt::format("the bound must be the last column, but column {} is named {}",
                                               bound - names.begin() + 1, shown(*bound)));

  std::unordered_set<std::string_view> seen;
  for (std::size_t j = 0; j < polytope.variables.size(); ++j) {
    std::string& name = polytope.variables[j].name;
    if (!names[j].empty()) name = names[j];
    if (!seen.insert(name).second)
      source.fail(sheet.header_line, fmt::format("two columns are named {}", shown(name)));
  }
}

}  // namespace

Polytope read_csv(const Source& source) {
  const Sheet sheet = read_sheet(source);
  const Table& table = sheet.table;
  if (table.columns < 2)
    source.fail(sheet.row_lines.front(),
                "a row needs at least two numbers: the coefficients, then the bound");
  source.check_size(table.columns - 1, table.rows);

  Polytope polytope(table.columns - 1);
  if (!sheet.column_names.empty()) name_variables(source, sheet, polytope);
  for (std::size_t i = 0; i < table.rows; ++i) {
    const std::span row = std::span(table.values).subspan(i * table.columns, table.columns);
    polytope.add_inequality(row.first(table.columns - 1), row.back());
    polytope.constraints.back().name = row_name(i + 1, sheet.row_lines[i]);
  }
  return polytope;
}

}  // namespace inandout::formats
