#include "host/prepare/double_double.hpp"

#include <algorithm>
#include <charconv>

namespace inandout::prepare {
namespace {

constexpr int exact_digits = 13;

DoubleDouble power_of_ten(int exponent) {
  DoubleDouble result{1};
  for (DoubleDouble square{10}; exponent > 0; exponent /= 2, square = square * square)
    if (exponent % 2 == 1) result = result * square;
  return result;
}

/// significand * 10^exponent
struct Decimal {
  std::int64_t significand = 0;
  int digits = 0;
  int exponent = 0;
};

/// The shortest one that gives the size of a finite number.
Decimal decimal_of(double number) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.data(), text.data() + text.size(), std::abs(number), std::chars_format::scientific)
          .ptr;
  Decimal decimal;
  const char* next = text.data();
  for (; *next != 'e'; ++next) {
    if (*next == '.') continue;
    decimal.significand = 10 * decimal.significand + (*next - '0');
    ++decimal.digits;
  }
  std::from_chars(next + (next[1] == '+' ? 2 : 1), end, decimal.exponent);
  decimal.exponent -= decimal.digits - 1;
  return decimal;
}

}  // namespace

double scatter(std::uint64_t key) {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  for (int round = 0; round < 3; ++round) key = (key ^ (key >> 31U)) * golden + golden;
  return static_cast<double>(key >> 11U) * 0x1p-53;
}

int significant_digits(double number) {
  return number == 0 || std::isinf(number) ? 0 : decimal_of(number).digits;
}

double noisiness_of(double number) { return std::pow(4, std::min(significant_digits(number), exact_digits)); }

ErrorBounded with_error_bound(double coefficient, std::uint64_t key) {
  const auto [significand, digits, exponent] = decimal_of(coefficient);
  if (digits > exact_digits)
    return {{coefficient},
            {coefficient * (2 * scatter(2 * key) - 1), coefficient * (2 * scatter(2 * key + 1) - 1)}};
  const DoubleDouble whole{std::copysign(static_cast<double>(significand), coefficient)};
  return {exponent >= 0 ? whole * power_of_ten(exponent) : whole / power_of_ten(-exponent)};
}

}  // namespace inandout::prepare
