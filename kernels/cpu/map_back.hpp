// From the walks' frame to the user's variables, on the CPU.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/body.hpp"
#include "kernels/dither.hpp"
#include "kernels/map_tables.hpp"
#include "kernels/point_map.hpp"

namespace inandout::cpu {

/// Facets are screened in single precision, and only those that a point nearly touches are checked in double.
struct MapBack {
  explicit MapBack(const Problem& problem);

  Rows facet_rows() const { return {facets, dimension, &pattern}; }
  /// The facet's exact height: above 1 where the point is outside it.
  double height(int facet, const double* point) const;

  int dimension;
  std::vector<double> facets;  ///< as rows . z <= 1
  Pattern pattern;
  SparsePanels<float> screen;
  AlignedVector<float> screen_errors;  ///< for each facet, over the larger of 1 and any coordinate
  PointMap to_rows;
};

}  // namespace inandout::cpu
