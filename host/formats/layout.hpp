#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/formats/records.hpp"

namespace inandout::formats {

using Cells = std::span<const std::string>;

/// Where a delimited file has its header, labels, senses and numbers.
struct Layout {
  /// What the first column must hold to count as row labels.
  enum class Labels { none, text, counted, any };

  Record first_row;
  Record header;                     ///< a cell for each column, or none at all
  bool header_may_be_prose = false;  ///< it is a comment that shows no sign of being a header
  std::size_t margin = 0;            ///< empty columns on the left
  Labels labels = Labels::none;
  std::optional<std::size_t> sense_column;

  std::size_t width() const { return first_row.cells.size(); }
  std::size_t first_number() const { return margin + (labels == Labels::none ? 0 : 1); }
};

/// Takes the records up to the first row of numbers, and that row.
Layout find_layout(const Source& source, Records& records);

/// Whether a header's cell says that its column holds the right-hand sides.
bool names_the_bound(std::string_view name);

/// Whether the cells are consecutive numbers, each after the prefix.
bool counts_from(std::size_t first, Cells cells, std::string_view prefix = "");

}  // namespace inandout::formats
