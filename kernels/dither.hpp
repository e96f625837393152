// Spreads single-precision points over the gaps between floats as they are mapped back, on either back end.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace inandout {

/// Numbers the coordinates of a record by seed, position and chain, so that a row's last digits do not depend
/// on how the chains or the draws are split. The noise is far below what the walk resolves, so a hash serves.
struct Dither {
  std::uint64_t seed = 0;
  std::uint64_t position = 0;  ///< of the stream, as the record begins
  std::uint64_t positions_per_draw = 0;
  std::uint32_t first_chain = 0;
  std::uint32_t chains = 0;
  /// For a body without facets to check against. Its points move only toward the origin, and so stay inside.
  bool inward = false;

  /// That of the first coordinate of one point of the record. The rest of the draw counts on from it.
  constexpr std::uint32_t number_of(std::size_t point, int dimension) const {
    // The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
    std::uint64_t mixed = seed * 0x9e3779b97f4a7c15 + position + point / chains * positions_per_draw;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return static_cast<std::uint32_t>((mixed >> 32) + (first_chain + point % chains) * dimension);
  }
};

/// The most that dither moves a coordinate, over the larger of 1 and its size.
inline constexpr double dither_reach = 0x1p-23;

/// Uniform on (-1, 1).
constexpr double dither_noise(std::uint32_t number) {
  number *= 0x9e3779b1U;
  number = (number ^ number >> 15) * 0x85ebca6bU;
  return static_cast<std::int32_t>(number) * 0x1p-31 + 0x1p-32;
}

/// A small coordinate is a difference of numbers near 1, so its gaps are as wide as theirs. The noise spans a
/// whole number of gaps and is symmetric, so it fills them evenly.
constexpr double dithered(float coordinate, std::uint32_t number) {
  constexpr std::int32_t one = 0x3f800000;
  const std::int32_t exponent = std::bit_cast<std::int32_t>(coordinate) & 0x7f800000;
  const double scale = std::bit_cast<float>(exponent > one ? exponent : one);
  return coordinate + scale * dither_reach * dither_noise(number);
}

/// What `Dither::inward` multiplies a whole point by.
constexpr double inward_factor(std::uint32_t number) {
  return 1 - dither_reach / 2 * (1 + dither_noise(number));
}

}  // namespace inandout
