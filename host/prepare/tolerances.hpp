#pragma once

// Every tolerance that bears on a body's status or dimension. All are relative to the terms of a sum, so
// none depends on how variables or constraints are scaled.
namespace inandout::prepare::tolerance {

/// A sum of exact numbers that cancels to this is 0. It leaves 11 of 32 digits for the growth of errors.
inline constexpr double arithmetic = 1e-21;

/// A coefficient is 0 if changing the rounded input coefficients by this much would make it so.
inline constexpr double coefficient = 1e-13;
/// Above this, such a coefficient is unlikely to be mere rounding, and the user is told.
inline constexpr double silent_coefficient = 4e-15;

/// Constraints that leave less room than this, or miss one another by less, are equalities.
inline constexpr double gap = 2e-14;
/// Above this, such a gap is more than the rounding of the bounds, and the user is told.
inline constexpr double silent_gap = 6e-17;

/// A body thinner than this, against the size of its coordinates, has too few doubles across it to sample.
inline constexpr double resolution = 2e-15;

}  // namespace inandout::prepare::tolerance
