#pragma once

#include <span>
#include <vector>

#include "kernels/aligned_vector.hpp"
#include "kernels/sparse_rows.hpp"

namespace inandout {

/// A matrix in panels of a cache line's worth of rows, without the columns that are zero throughout a panel.
template <class T>
struct SparsePanels {
  static constexpr int width = 64 / sizeof(T);

  /// Entries no larger than `negligible` count as zeros. Each row is first divided by its divisor, if any.
  explicit SparsePanels(const Rows& matrix, double negligible = 0, std::span<const double> divisors = {});

  int count() const { return static_cast<int>(starts.size()) - 1; }

  std::vector<std::size_t> starts{0};  ///< of each panel, in `columns`
  std::vector<int> columns;
  AlignedVector<T> values;  ///< `width` for each of `columns`
};

/// x = shift + basis z on the host, for many points at once. Rounding never carries x past the bounds, where
/// they are given.
struct PointMap {
  PointMap(std::span<const double> shift, const Rows& basis, std::span<const double> lower = {},
           std::span<const double> upper = {});
  PointMap(std::span<const double> shift, std::span<const double> basis)
      : PointMap(shift, Rows{basis, shift.empty() ? 1 : static_cast<int>(basis.size() / shift.size())}) {}

  std::vector<double> operator()(std::span<const double> points) const;

  int variables;
  int dimension;
  SparsePanels<double> basis;
  AlignedVector<double> shift, lower, upper;  ///< padded to whole panels
};

}  // namespace inandout
