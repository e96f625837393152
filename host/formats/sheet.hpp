#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/formats/sense.hpp"
#include "host/formats/source.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

/// The block of numbers in a delimited file, with what labels it.
struct Sheet {
  Table table;                       ///< with its labels as they stand, even if they only count
  std::size_t header_line = 0;       ///< 0 without a header
  bool header_is_delimited = false;  ///< a comment that is split as the rows are, and not at blanks
  std::vector<std::size_t> row_lines;
  std::vector<Sense> senses;     ///< empty without a column of them
  std::size_t first_number = 0;  ///< the index of a row's first cell after its label
  bool has_long_exact = false;   ///< some integer or fraction may not fit a double
};

/// Finds the numbers below any titles and header, and beside any row labels.
/// A line that might be either a row of numbers or something else is refused, never dropped.
Sheet read_sheet(const Source& source);

/// The numbers of a sheet, with those of its labels that say more than their position.
Table read_labelled_table(const Source& source);

/// Whether a header's cell says that its column holds the right-hand sides.
bool names_the_bound(std::string_view name);

}  // namespace inandout::formats
