#pragma once

#include <span>

#include "host/diagnostics/trace.hpp"

namespace inandout {

/// Compares chains' points with independent ones of the right law, which must fill their space and far
/// outnumber its dimensions. Returns the largest gap, in standard errors, in the mean or the mean square of a
/// linear function: of long waves over the coordinates, or of those in which half of the chains look most
/// wrong.
double joint_law_score(const Trace& points, std::span<const float> reference);

/// Right points stay under this with a probability of about 1 - 1e-4.
inline constexpr double max_joint_score = 6;

}  // namespace inandout
