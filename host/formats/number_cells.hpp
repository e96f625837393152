#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "host/formats/source.hpp"

namespace inandout::formats {

/// Whether the cell was meant as a number, even if it is not a valid one.
bool looks_numeric(std::string_view cell);

/// Reads the numbers of one file, with decimal points or decimal commas.
class NumberCells {
 public:
  explicit NumberCells(const Source& source) : source_(source) {}

  double read(std::string_view cell, std::size_t line, std::size_t column);

  [[noreturn]] void refuse(std::string_view cell, std::size_t line, std::size_t column) const;

  /// Refuses the file if, with all its cells read, a comma might still be a thousands separator.
  void check_unambiguous() const;

 private:
  const Source& source_;
  std::string first_comma_cell_;
  std::size_t first_comma_line_ = 0;
  bool has_point_ = false;
  bool comma_is_decimal_ = false;
};

}  // namespace inandout::formats
