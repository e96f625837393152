#include "host/prepare/tracked.hpp"

#include <charconv>

namespace inandout::prepare {
namespace {

constexpr int exact_digits = 13;

Wide power_of_ten(int exponent) {
  Wide result{1};
  for (Wide square{10}; exponent > 0; exponent /= 2, square = square * square)
    if (exponent % 2 == 1) result = result * square;
  return result;
}

}  // namespace

double scatter(std::uint64_t key) {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  for (int round = 0; round < 3; ++round) key = (key ^ (key >> 31U)) * golden + golden;
  return static_cast<double>(key >> 11U) * 0x1p-53;
}

Tracked track(double coefficient, std::uint64_t key) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), std::abs(coefficient),
                                  std::chars_format::scientific)
                        .ptr;
  std::int64_t significand = 0;
  int digits = 0;
  const char* next = text.data();
  for (; *next != 'e'; ++next) {
    if (*next == '.') continue;
    significand = 10 * significand + (*next - '0');
    ++digits;
  }
  if (digits > exact_digits)
    return {{coefficient},
            {coefficient * (2 * scatter(2 * key) - 1), coefficient * (2 * scatter(2 * key + 1) - 1)}};

  int exponent = 0;
  std::from_chars(next + (next[1] == '+' ? 2 : 1), end, exponent);
  exponent -= digits - 1;
  const Wide whole{std::copysign(static_cast<double>(significand), coefficient)};
  return {exponent >= 0 ? whole * power_of_ten(exponent) : whole / power_of_ten(-exponent)};
}

}  // namespace inandout::prepare
