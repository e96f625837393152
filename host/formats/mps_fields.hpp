#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace inandout::formats {

/// The fields of one line of an MPS file, without the empty ones.
using Fields = std::vector<std::string_view>;

/// Splits at blanks.
Fields free_fields(std::string_view line);

/// Splits by column, so that names may hold blanks. Gives none if the line is not laid out so.
Fields fixed_fields(std::string_view line);

bool bound_has_value(std::string_view type);

/// Which field of a BOUNDS line names the column, since the name of the set before it is optional.
std::size_t bound_column_field(const Fields& fields);

/// As `parse_number`, but also with Fortran's D for the exponent.
std::optional<long double> parse_mps_number(std::string_view word);

}  // namespace inandout::formats
