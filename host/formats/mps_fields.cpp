#include "host/formats/mps_fields.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "host/formats/number.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {

Fields free_fields(std::string_view line) {
  constexpr std::size_t more_than_any_line_has = 7;
  Fields fields;
  fields.reserve(more_than_any_line_has);
  for (std::string_view word; fields.size() < more_than_any_line_has && !(word = take_word(line)).empty();) {
    if (word == "$") break;  // a comment follows
    fields.push_back(word);
  }
  return fields;
}

Fields fixed_fields(std::string_view line) {
  constexpr std::array<std::pair<std::size_t, std::size_t>, 6> spans{
      {{1, 3}, {4, 12}, {14, 22}, {24, 36}, {39, 47}, {49, 61}}};
  const auto slice = [&](std::size_t from, std::size_t to) {
    return trimmed(line.substr(std::min(from, line.size()), to - from));
  };
  Fields fields;
  std::size_t previous_end = 0;
  for (const auto& [from, to] : spans) {
    if (!slice(previous_end, from).empty()) return {};
    if (!slice(from, to).empty()) fields.push_back(slice(from, to));
    previous_end = to;
  }
  return slice(previous_end, std::string_view::npos).empty() ? fields : Fields{};
}

bool bound_has_value(std::string_view type) { return !is_one_of(type, {"fr", "mi", "pl", "bv"}); }

std::size_t bound_column_field(const Fields& fields) {
  return fields.size() > (bound_has_value(fields[0]) ? 3 : 2) ? 2 : 1;
}

std::optional<long double> parse_mps_number(std::string_view word) {
  if (const auto value = parse_number(word)) return value;
  std::string text(word);
  std::ranges::replace_if(text, [](char c) { return to_lower(c) == 'd'; }, 'e');
  return parse_number(text);
}

}  // namespace inandout::formats
