#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

namespace inandout::formats {

// These ignore the locale, which a program that embeds the library may have changed.
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// For scanning a whole file, where `find_first_of` would make a library call for each character.
class CharacterSet {
 public:
  explicit constexpr CharacterSet(std::string_view members) {
    for (const unsigned char c : members) holds_[c] = true;
  }

  /// The text up to its first member of the set.
  std::string_view before_first(std::string_view text) const {
    return {text.begin(), std::ranges::find_if(text, [this](unsigned char c) { return holds_[c]; })};
  }

 private:
  std::array<bool, 256> holds_{};
};

inline bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

/// Whether `word` is one of the lower-case `choices`, in any letter case.
inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(
      choices, [&](std::string_view choice) { return std::ranges::equal(word, choice, {}, to_lower); });
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the first line from `text` and returns it, without its line end.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Removes the first word from `text` and returns it; empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  const auto first = std::ranges::find_if_not(text, is_space);
  const auto last = std::find_if(first, text.end(), is_space);
  text = {last, text.end()};
  return {first, last};
}

inline std::string_view first_word(std::string_view text) { return take_word(text); }

inline void append_utf8(std::string& text, std::size_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned length_bits = trailing == 0 ? 0 : 0xFF80U >> trailing;
  text += static_cast<char>(length_bits | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// A piece of input as a message shows it: quoted, short, and with nothing that would drive a terminal.
inline std::string shown(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string result(text.substr(0, longest));
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return "'" + result + (text.size() > longest ? "...'" : "'");
}

}  // namespace inandout::formats
