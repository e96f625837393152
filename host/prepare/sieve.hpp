#pragma once

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// Whether the rows so far outnumber the dimensions that `sift` may repay itself.
bool favours_sieve(Index rows, Index dimension);

/// The indices, in order, of some of the rows p . z <= 1 that imply the others, for a body within
/// `radius` of the origin. It takes time about linear in the rows, and may leave some redundant ones.
std::vector<int> sift(const Matrix& rows, double radius, const Progress& progress);

}  // namespace inandout::prepare
