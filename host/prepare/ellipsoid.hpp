#pragma once

#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// If a centred region has very many rows, removes most of the redundant ones and centres it again. They
/// would slow every round of `fit_ellipsoid`.
void thin_out(Region& region, const Progress& progress);

/// Changes a centred region's coordinates so that the unit ball is close to the inscribed ellipsoid (c, E)
/// that maximises ln det E - V(c) - tr(E' P E) / 6, for the potential V of precision P. With no potential,
/// that is the largest one. Returns the radius of a ball that holds the region, or infinity; rows beyond
/// that ball are removed on the way.
double fit_ellipsoid(Region& region, const Progress& progress);

}  // namespace inandout::prepare
