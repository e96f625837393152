// From the walks' frame to the user's variables, on the CPU.
#pragma once

#include <span>
#include <vector>

#include "kernels/aligned_vector.hpp"
#include "kernels/batch.hpp"

namespace inandout::cpu {

/// A matrix in panels of a cache line's worth of rows, without the columns that are zero throughout a panel.
template <class T>
struct SparsePanels {
  static constexpr int width = 64 / sizeof(T);

  /// Entries no larger than `negligible` count as zeros.
  SparsePanels(std::span<const double> matrix, int column_count, double negligible);

  int count() const { return static_cast<int>(starts.size()) - 1; }

  std::vector<std::size_t> starts{0};  ///< of each panel, in `columns`
  std::vector<int> columns;
  AlignedVector<T> values;  ///< `width` for each of `columns`
};

/// Facets are screened in single precision, and only those that a point nearly touches are checked in double.
struct MapBack {
  explicit MapBack(const Problem& problem);

  /// The facet's exact height: above 1 where the point is outside it.
  double height(int facet, const double* point) const;

  int dimension;
  int variables;
  std::vector<double> facets;  ///< as rows . z <= 1
  SparsePanels<float> screen;
  AlignedVector<float> screen_errors;  ///< for each facet, over the larger of 1 and any coordinate
  SparsePanels<double> basis;
  AlignedVector<double> shift, lower, upper;
};

}  // namespace inandout::cpu
