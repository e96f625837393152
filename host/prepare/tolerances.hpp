#pragma once

// Every tolerance that bears on a body's status or dimension. All are relative to the terms of a sum, so
// none depends on how variables or constraints are scaled.
namespace inandout::prepare::tolerance {

/// A coefficient is 0 if errors of this size in each sum that led to it could make it so. The real errors
/// are 1e5 times smaller.
inline constexpr double arithmetic = 1e-27;

/// It is also 0 if changing the rounded input coefficients by this much would make it so.
inline constexpr double coefficient = 1e-13;
/// Above this, such a coefficient is unlikely to be mere rounding, and the user is told.
inline constexpr double silent_coefficient = 4e-15;

/// Constraints that leave less room than this, or miss one another by less, are equalities.
inline constexpr double gap = 2e-14;
/// Above this, such a gap is more than the rounding of the bounds, and the user is told.
inline constexpr double silent_gap = 6e-17;

/// A body thinner than this, against the size of its coordinates, has too few doubles across it to sample.
inline constexpr double resolution = 2e-15;

/// How closely the points of a frame meet the constraints.
inline constexpr double feasibility = 1e-9;

}  // namespace inandout::prepare::tolerance
