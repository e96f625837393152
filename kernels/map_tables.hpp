#pragma once

#include <cstddef>

namespace inandout {

/// See `Pattern`. Both are null for a dense matrix.
struct PatternView {
  const std::size_t* starts = nullptr;
  const int* columns = nullptr;
};

/// The map back from the walk's frame. A dense matrix is in the back end's panels, and a sparse one as its
/// pattern says. The vectors are padded to whole panels.
struct MapTables {
  int dimension = 0;
  int facets = 0;
  int variables = 0;
  const double* facet_panels = nullptr;  ///< the facets as rows . z <= 1
  const double* basis_panels = nullptr;
  const double* shift = nullptr;
  const double* lower = nullptr;  ///< the variables' bounds, which rounding must not breach
  const double* upper = nullptr;
  PatternView facet_pattern, basis_pattern;
};

/// A point that is inside in single precision can be just outside in double. It is mirrored back along its
/// ray.
constexpr double factor_to_inside(double gauge) { return gauge <= 1 ? 1 : 1 / (gauge * gauge); }

}  // namespace inandout
