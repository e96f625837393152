#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/formats/source.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

/// The block of numbers in a delimited file, with what labels it.
struct Sheet {
  Table table;
  std::vector<std::string> column_names;  ///< empty without a header
  std::size_t header_line = 0;

  std::vector<std::size_t> row_lines;
};

/// Finds the numbers below any titles and header, and beside any row labels.
/// A line that might be either a row of numbers or something else is refused, never dropped.
Sheet read_sheet(const Source& source);

}  // namespace inandout::formats
