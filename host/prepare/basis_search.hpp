// Chooses which quantities of a tableau are its columns. Each quantity has a stiffness, the inverse of the
// length on which it varies, or 0 if nothing rests on it. An entry's speed is its size in those lengths.
#pragma once

#include <optional>

#include "host/prepare/matrix.hpp"
#include "host/prepare/tableau.hpp"

namespace inandout::prepare {

/// Swaps until no speed is above `most_speed`, which must exceed 1 (Goreinov et al. 2010, "How to find a good
/// submatrix"). Fixed columns must have an infinite stiffness. Returns ln of the product of the pivots,
/// or nothing once the tableau has over `most_entries`.
std::optional<double> bound_speeds(Tableau& tableau, const Vector& stiffness, double most_speed,
                                   double most_entries = infinity);

/// Then swaps while that lowers the sum of all squared speeds, which bounds how skewed the axes are.
void lower_speeds(Tableau& tableau, const Vector& stiffness);

/// A smaller pivot stretches its axis, which cannot pay.
inline constexpr double least_swap_speed = 0.25;
/// A swap must lower that sum by this, so that rounding cannot make the search cycle.
inline constexpr double least_swap_gain = 0.01;

/// How much a swap lowers it. With G the Gram matrix of the axes' speeds, their own 1 included, and r the
/// speeds of the row, `length` is G(j, j) and `overlap` is (G r)[j] for the axis j that the row takes over.
constexpr double swap_gain(double speed, double row_squares, double length, double overlap) {
  return (2 * overlap - length * (row_squares + 1) / speed) / speed;
}

}  // namespace inandout::prepare
