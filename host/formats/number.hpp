#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace inandout::formats {

/// Reads a whole word as a decimal, a fraction p/q of any length, or an infinity; never NaN.
/// The wide type lets a caller rescale values that a double cannot hold.
std::optional<long double> parse_number(std::string_view word);

/// As `parse_number`, for a value that must be a finite double.
std::optional<double> parse_finite(std::string_view word);

/// Reads a whole word of digits. A count too large for the type gives the largest that fits.
std::optional<std::size_t> parse_count(std::string_view word);

/// The cause to report for a word that is not a finite number.
std::string why_not_finite(std::string_view word);

}  // namespace inandout::formats
