#pragma once

#include <span>
#include <vector>

#include "kernels/aligned_vector.hpp"

namespace inandout {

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

/// x = shift + basis z on the host, for many points at once. Rounding never carries x past the bounds, where
/// they are given.
struct PointMap {
  PointMap(std::span<const double> shift, std::span<const double> basis, std::span<const double> lower = {},
           std::span<const double> upper = {});

  std::vector<double> operator()(std::span<const double> points) const;

  int variables;
  int dimension;
  SparsePanels<double> basis;
  AlignedVector<double> shift, lower, upper;  ///< padded to whole panels
};

}  // namespace inandout
