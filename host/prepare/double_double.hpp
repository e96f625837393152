#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace inandout::prepare {

/// A number of about 31 digits, held as the unevaluated sum of two doubles (Dekker 1971; Hida, Li and
/// Bailey 2001).
struct DoubleDouble {
  double high = 0;
  double low = 0;
};

inline DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

/// The error is about 1e-32 of the operands, not of the sum.
inline DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const double sum = a.high + b.high;
  const double part = sum - a.high;
  const double rest = ((a.high - (sum - part)) + (b.high - part)) + (a.low + b.low);
  const double high = sum + rest;
  return {high, rest - (high - sum)};
}

inline DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

inline DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const double product = a.high * b.high;
  const double rest = std::fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
  const double high = product + rest;
  return {high, rest - (high - product)};
}

inline DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble first{a.high / b.high};
  return first + DoubleDouble{(a - b * first).high / b.high};
}

/// A coefficient with a statistical error bound. `drift` holds its derivatives along two random relative
/// changes of whatever was rounded. Unlike a worst-case bound, derivatives cancel where the errors do; with
/// two of them, both are seldom small by chance.
struct ErrorBounded {
  DoubleDouble value;
  std::array<double, 2> drift{};

  double sensitivity() const { return std::abs(drift[0]) + std::abs(drift[1]); }
};

inline ErrorBounded operator-(const ErrorBounded& a) { return {-a.value, {-a.drift[0], -a.drift[1]}}; }

inline ErrorBounded operator+(const ErrorBounded& a, const ErrorBounded& b) {
  return {a.value + b.value, {a.drift[0] + b.drift[0], a.drift[1] + b.drift[1]}};
}

inline ErrorBounded operator*(const ErrorBounded& a, const ErrorBounded& b) {
  return {a.value * b.value,
          {a.drift[0] * b.value.high + a.value.high * b.drift[0],
           a.drift[1] * b.value.high + a.value.high * b.drift[1]}};
}

inline ErrorBounded reciprocal(const ErrorBounded& a) {
  const DoubleDouble value = DoubleDouble{1} / a.value;
  const double slope = -value.high * value.high;
  return {value, {slope * a.drift[0], slope * a.drift[1]}};
}

/// A number in [0, 1) that depends on the key alone, and looks random.
double scatter(std::uint64_t key);

/// In the shortest decimal that gives the number; 0 for 0 and for an infinity.
int significant_digits(double number);

/// A weight that grows with the odds that a number was computed rather than typed, judged by its digits.
double noisiness_of(double number);

/// An input coefficient. A short decimal is taken to be exactly that decimal, and any other number to be
/// rounded, with a drift chosen by `key`.
ErrorBounded with_error_bound(double coefficient, std::uint64_t key);

}  // namespace inandout::prepare
