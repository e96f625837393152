#pragma once

namespace inandout {

/// The map back from the rounded body, in the back end's panels. The vectors are padded to whole panels.
struct MapTables {
  int dimension = 0;
  int facets = 0;
  int variables = 0;
  const double* facet_panels = nullptr;  ///< the facets as rows . z <= 1
  const double* basis_panels = nullptr;
  const double* shift = nullptr;
  const double* lower = nullptr;  ///< the variables' bounds, which rounding must not breach
  const double* upper = nullptr;
};

/// A point that is inside in single precision can be just outside in double. It is mirrored back along its
/// ray.
constexpr double factor_to_inside(double gauge) { return gauge <= 1 ? 1 : 1 / (gauge * gauge); }

}  // namespace inandout
