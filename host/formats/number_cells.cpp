#include "host/formats/number_cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/formats/number.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

std::string with_decimal_point(std::string_view cell) {
  std::string result(cell);
  std::ranges::replace(result, ',', '.');
  return result;
}

bool may_group_thousands(std::string_view cell, std::size_t comma) {
  const std::size_t first_digit = cell.find_first_of("0123456789");
  return cell.size() - comma == 4 && is_digits(cell.substr(comma + 1)) && first_digit < comma &&
         comma - first_digit <= 3 && cell[first_digit] != '0';
}

}  // namespace

bool looks_numeric(std::string_view cell) {
  return is_one_of(cell, {"nan", "-nan", "#n/a"}) || parse_number(with_decimal_point(cell)) ||
         (std::ranges::any_of(cell, is_digit) &&
          cell.find_first_not_of("0123456789+-.,/%$()' ") == std::string_view::npos);
}

double NumberCells::read(std::string_view cell, std::size_t line, std::size_t column) {
  const std::size_t comma = cell.find(',');
  const bool has_comma = comma != std::string_view::npos;
  const auto value = has_comma ? parse_finite(with_decimal_point(cell)) : parse_finite(cell);
  if (!value) refuse(cell, line, column);

  has_point_ = has_point_ || cell.find('.') != std::string_view::npos;
  comma_is_decimal_ = comma_is_decimal_ || (has_comma && !may_group_thousands(cell, comma));
  if (has_comma && first_comma_line_ == 0) {
    first_comma_line_ = line;
    first_comma_cell_ = cell;
  }
  return *value;
}

void NumberCells::refuse(std::string_view cell, std::size_t line, std::size_t column) const {
  if (cell.empty()) source_.fail(line, fmt::format("column {} is empty; write 0 if that is meant", column));
  source_.fail(line, fmt::format("in column {}, {}", column, why_not_finite(cell)));
}

void NumberCells::check_unambiguous() const {
  if (first_comma_line_ != 0 && (has_point_ || !comma_is_decimal_))
    source_.fail(first_comma_line_,
                 fmt::format("the comma in {} may mark decimals or thousands; save the numbers with "
                             "decimal points and no thousands separators",
                             shown(first_comma_cell_)));
}

}  // namespace inandout::formats
