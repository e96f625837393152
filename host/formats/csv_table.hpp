#pragma once

#include <cstddef>
#include <vector>

#include "host/formats/layout.hpp"
#include "host/formats/sense.hpp"
#include "host/formats/source.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

/// The block of numbers in a delimited file, with what labels it.
struct CsvTable {
  Table table;  ///< with its labels as they stand, even if they only count
  Layout layout;
  std::vector<std::size_t> row_lines;
  std::vector<Sense> senses;    ///< empty without a column of them
  bool has_long_exact = false;  ///< some integer or fraction may not fit a double
};

/// Finds the numbers below any titles and header, and beside any row labels.
/// A line that might be either a row of numbers or something else is refused, never dropped.
CsvTable read_csv_table(const Source& source);

/// The numbers of a CSV table, with those of its labels that say more than their position.
Table read_labelled_table(const Source& source);

}  // namespace inandout::formats
