#include "host/formats/number.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view word) {
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

/// Removes a sign, which may be the typographic minus, and says whether it was negative.
bool take_sign(std::string_view& word) {
  for (const std::string_view sign : {"-", "+", "\xE2\x88\x92"}) {
    if (!word.starts_with(sign)) continue;
    word.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

std::optional<long double> parse_fraction(std::string_view top, std::string_view bottom) {
  const long double sign = take_sign(bottom) ? -1 : 1;
  if (!is_digits(top) || !is_digits(bottom) || bottom.find_first_not_of('0') == std::string_view::npos)
    return std::nullopt;
  const auto small_top = parse_whole<unsigned long long>(top);
  const auto small_bottom = parse_whole<unsigned long long>(bottom);
  if (small_top && small_bottom) return sign * *small_top / *small_bottom;

  // Moving both decimal points alike keeps the parts in range, however long they are.
  const auto shifted = [&](std::string_view digits) {
    return parse_whole<long double>(fmt::format("{}e-{}", digits, bottom.size()));
  };
  const auto numerator = shifted(top);
  const auto denominator = shifted(bottom);
  if (!numerator || !denominator) return std::nullopt;
  return sign * *numerator / *denominator;
}

std::optional<long double> parse_magnitude(std::string_view word) {
  if (word.starts_with('-')) return std::nullopt;
  if (const auto value = parse_whole<double>(word)) return *value;
  if (const std::size_t slash = word.find('/'); slash != std::string_view::npos)
    return parse_fraction(word.substr(0, slash), word.substr(slash + 1));
  return parse_whole<long double>(word);
}

}  // namespace

std::optional<long double> parse_number(std::string_view word) {
  const bool negative = take_sign(word);
  const auto magnitude = parse_magnitude(word);
  if (!magnitude || std::isnan(*magnitude)) return std::nullopt;
  return negative ? -*magnitude : *magnitude;
}

std::optional<double> parse_finite(std::string_view word) {
  const auto value = parse_number(word);
  if (!value || std::abs(*value) > std::numeric_limits<double>::max()) return std::nullopt;
  return static_cast<double>(*value);
}

std::optional<std::size_t> parse_count(std::string_view word) {
  if (!is_digits(word)) return std::nullopt;
  return parse_whole<std::size_t>(word).value_or(std::numeric_limits<std::size_t>::max());
}

std::string why_not_finite(std::string_view word) {
  if (parse_number(word)) return fmt::format("{} is infinite or too large", shown(word));
  if (const std::size_t slash = word.find('/');
      slash != std::string_view::npos && parse_count(word.substr(slash + 1)) == 0)
    return fmt::format("{} has a zero denominator", shown(word));
  return fmt::format("{} is not a number", shown(word));
}

}  // namespace inandout::formats
