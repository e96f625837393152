// Reads an option's value from text, and says in words what it may be.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <string>

#include "inandout/schedule.hpp"
#include "inandout/walk.hpp"

namespace inandout {

struct ValueRange {
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();

  bool contains(double value) const { return value >= least && value <= most; }
};

inline constexpr double above_zero = std::numeric_limits<double>::denorm_min();
inline constexpr ValueRange positive_numbers{above_zero};
inline constexpr ValueRange counts{1, 1e15};

constexpr const auto& choices_for(Walk /*type*/) { return walk_names; }
constexpr const auto& choices_for(Schedule /*type*/) { return schedule_names; }

template <class Value>
concept is_number = std::is_arithmetic_v<Value> && !std::same_as<Value, bool>;
template <class Value>
concept is_optional = std::same_as<Value, std::optional<typename Value::value_type>>;

/// Nothing unless the whole text is one number.
inline std::optional<double> to_number(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (end == text.c_str() || *end != '\0' || std::isnan(value)) return std::nullopt;
  return value;
}

/// Completes "it must be ...".
template <class Value>
std::string describe_values(ValueRange range) {
  if constexpr (is_optional<Value>) {
    return describe_values<typename Value::value_type>(range);
  } else if constexpr (std::is_enum_v<Value>) {
    return fmt::format("one of {}", fmt::join(choices_for(Value()) | std::views::keys, ", "));
  } else if constexpr (std::same_as<Value, std::uint64_t>) {
    return "a whole number from 0 to 2^64 - 1";
  } else if constexpr (std::integral<Value>) {
    return fmt::format("a whole number from {:.10g} to {:.10g}", range.least, range.most);
  } else {
    if (range.most == ValueRange().most) return range.least > 0 ? "a positive number" : "a number";
    if (range.least == above_zero) return fmt::format("a number above 0 and at most {:g}", range.most);
    return fmt::format("a number from {:g} to {:g}", range.least, range.most);
  }
}

/// False if the text is not what `describe_values` says. A whole number may be written as 1e8, and a choice
/// in any case and with _ for -.
template <class Value>
bool parse_value(const std::string& text, ValueRange range, Value& value) {
  if constexpr (is_optional<Value>) {
    return parse_value(text, range, value.emplace());
  } else if constexpr (std::is_enum_v<Value>) {
    std::string word = text;
    for (char& letter : word) letter = letter == '_' ? '-' : std::tolower(static_cast<unsigned char>(letter));
    for (const auto& [name, choice] : choices_for(value))
      if (name == word) value = choice;
    return name_of(value) == word;
  } else if constexpr (is_number<Value>) {
    // A double cannot hold every seed, so plain digits are taken as they stand.
    if constexpr (std::same_as<Value, std::uint64_t>) {
      const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
      if (fault == std::errc() && *end == '\0') return true;
    }
    const double number = to_number(text).value_or(NAN);
    if (!range.contains(number)) return false;
    value = static_cast<Value>(number);
    return value == number;
  } else {
    value = text;
    return true;
  }
}

}  // namespace inandout
