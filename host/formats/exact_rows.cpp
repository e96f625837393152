#include "host/formats/exact_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/formats/number.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

// Numbers of any length are compared exactly by their remainders modulo a prime.
constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;

std::uint64_t times(std::uint64_t a, std::uint64_t b) { return static_cast<__uint128_t>(a) * b % prime; }

std::uint64_t power(std::uint64_t base, std::uint64_t exponent) {
  std::uint64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = times(base, base))
    if (exponent % 2 == 1) result = times(result, base);
  return result;
}

struct Ratio {
  std::uint64_t top = 0;
  std::uint64_t bottom = 1;
};

Ratio decimal_remainder(std::string_view word) {
  Ratio ratio;
  const std::size_t mark = word.find_first_of("eE");
  bool after_point = false;
  for (const char c : word.substr(0, mark)) {
    after_point = after_point || c == '.' || c == ',';
    if (!is_digit(c)) continue;
    ratio.top = (times(ratio.top, 10) + (c - '0')) % prime;
    if (after_point) ratio.bottom = times(ratio.bottom, 10);
  }
  if (mark != std::string_view::npos) {
    constexpr double largest = 1e9;  // fits the cast below; only 0 can be written with more
    const double exponent = std::clamp(parse_finite(word.substr(mark + 1)).value_or(0), -largest, largest);
    std::uint64_t& scaled = exponent < 0 ? ratio.bottom : ratio.top;
    scaled = times(scaled, power(10, static_cast<std::uint64_t>(std::abs(exponent))));
  }
  if (word.starts_with('-') || word.starts_with("−")) ratio.top = (prime - ratio.top) % prime;
  return ratio;
}

Ratio remainder_of(std::string_view word) {
  const std::size_t slash = word.find('/');
  if (slash == std::string_view::npos) return decimal_remainder(word);
  return {decimal_remainder(word.substr(0, slash)).top, decimal_remainder(word.substr(slash + 1)).top};
}

double side_of(const Constraint& row) { return std::isinf(row.upper) ? row.lower : row.upper; }

/// 1 if the row bounds its first variable from above, -1 if from below, and 0 for an equality.
int direction_of(const Constraint& row) {
  if (row.lower == row.upper) return 0;
  return std::isinf(row.lower) == (row.terms[0].coefficient > 0) ? 1 : -1;
}

/// A number that changes little with the row's hyperplane, so that sorting brings twins together. The
/// weights are irrational, so that other rows rarely meet.
double place_of(const Constraint& row) {
  double sum = side_of(row);
  for (const Term& term : row.terms) sum += term.coefficient * std::log(term.variable + 2.5);
  return sum / row.terms[0].coefficient;
}

bool share_hyperplane(const Constraint& a, const Constraint& b) {
  constexpr double rounding = 0x1p-50;  // two ratios of rounded numbers take six roundings of 2^-53
  const auto agree = [&](double in_a, double in_b) {
    const double ratio = in_a / a.terms[0].coefficient;
    return std::abs(ratio - in_b / b.terms[0].coefficient) <= rounding * std::abs(ratio);
  };
  return agree(side_of(a), side_of(b)) && std::ranges::equal(a.terms, b.terms, [&](Term s, Term t) {
           return s.variable == t.variable && agree(s.coefficient, t.coefficient);
         });
}

}  // namespace

bool is_long_exact(std::string_view number) {
  constexpr std::size_t safe_digits = std::numeric_limits<double>::digits10;
  return number.size() > safe_digits &&
         std::ranges::none_of(number, [](char c) { return c == '.' || c == ',' || to_lower(c) == 'e'; });
}

void ExactRows::add(std::span<const std::string_view> numbers) {
  // A weighted sum of the numbers, divided by the first that is not zero.
  constexpr std::uint64_t base = 0x9E3779B97F4A7C1;  // any large number below the prime
  Ratio sum;
  Ratio first;
  for (const std::string_view number : numbers) {
    const Ratio value = remainder_of(number);
    if (first.top == 0) first = value;
    sum = {(times(times(sum.top, base), value.bottom) + times(value.top, sum.bottom)) % prime,
           times(sum.bottom, value.bottom)};
  }
  const std::uint64_t inverse = power(times(sum.bottom, first.top), prime - 2);
  rows_.push_back(
      {times(times(sum.top, first.bottom), inverse), std::ranges::any_of(numbers, is_long_exact)});
}

void ExactRows::check(const Source& source, Polytope& polytope) const {
  const std::vector<Constraint>& rows = polytope.constraints;
  std::vector<std::pair<double, std::size_t>> sorted;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (!rows[i].terms.empty() && std::isfinite(place_of(rows[i]))) sorted.emplace_back(place_of(rows[i]), i);
  std::ranges::sort(sorted);

  constexpr std::size_t neighbours = 16;  // bounds the work where many rows share a place
  for (std::size_t k = 0; k < sorted.size(); ++k) {
    source.tick();
    for (std::size_t next = k + 1; next < std::min(k + 1 + neighbours, sorted.size()); ++next) {
      const auto [i, j] = std::minmax(sorted[k].second, sorted[next].second);
      const bool differ =
          (rows_[i].is_long || rows_[j].is_long) && rows_[i].fingerprint != rows_[j].fingerprint;
      if (differ && direction_of(rows[i]) * direction_of(rows[j]) <= 0 && share_hyperplane(rows[i], rows[j]))
        source.fail(
            fmt::format("{} and {} differ only past the 53 bits of a double, so what lies between them "
                        "would be lost; shift or rescale the variables, or state one equality",
                        rows[i].name, rows[j].name));
    }
  }
  const auto first = std::ranges::find_if(rows_, &Row::is_long);
  if (first != rows_.end())
    polytope.notes.push_back(
        fmt::format("exact numbers of more than 15 digits, first in {}, were rounded to double precision",
                    rows[first - rows_.begin()].name));
}

}  // namespace inandout::formats
