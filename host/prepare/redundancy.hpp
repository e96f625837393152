#pragma once

#include "host/common/watch.hpp"
#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// The rows of normals z <= slacks that the others do not imply, in order, for a rounded set that lies within
/// `radius` of the origin. The work is capped, by a count of operations; rows not yet decided by then are
/// kept.
std::vector<int> needed_rows(Matrix normals, Vector slacks, double radius, const Watch& watch);

}  // namespace inandout::prepare
