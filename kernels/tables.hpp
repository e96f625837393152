// Builds, on the host, the read-only tables that the kernels of both back ends use.
#pragma once

#include <span>

#include "kernels/aligned_vector.hpp"
#include "kernels/batch.hpp"
#include "kernels/point_map.hpp"

namespace inandout {

/// A facet that rises no faster than this along an axis counts as parallel to it. Rounding to single
/// precision moves a slack about as much.
inline constexpr double negligible_speed = 1e-6;

/// Lays a matrix out as panels of `width` rows, each stored column by column. The last is padded with zeros.
template <class T>
AlignedVector<T> to_panels(std::span<const double> matrix, int columns, int width) {
  const int rows = static_cast<int>(matrix.size() / columns);
  AlignedVector<T> panels(static_cast<std::size_t>(round_up(rows > 0 ? rows : 1, width)) * columns);
  for (std::size_t i = 0; i < static_cast<std::size_t>(rows); ++i)
    for (int j = 0; j < columns; ++j)
      panels[(i / width * columns + j) * width + i % width] = static_cast<T>(matrix[i * columns + j]);
  return panels;
}

template <class T>
AlignedVector<T> padded(std::span<const double> values, int size, T filler = 0) {
  AlignedVector<T> result(values.begin(), values.end());
  result.resize(size, filler);
  return result;
}

/// The matrix in single precision, with each row padded with zeros to `stride` entries.
/// Here and in panels, a matrix without rows gets one of zeros.
AlignedVector<float> to_rows(std::span<const double> matrix, int columns, int stride);

/// The facets as rows . z <= 1, in the pattern of their normals.
std::vector<double> gauge_rows(const Problem& problem);

/// The products of all pairs of normals, in rows of `stride` entries, a multiple of 16.
AlignedVector<float> gram_matrix(const Problem& problem, int stride);

/// Heights of points under a problem's facets, on the host, in single precision.
class Gauges {
 public:
  explicit Gauges(const Problem& problem);

  /// Each point's gauge: at most 1 exactly where it is inside the facets.
  std::vector<float> of(std::span<const float> points) const;
  /// A row of heights for each point, padded with zeros to a multiple of 16 facets.
  std::vector<float> heights(std::span<const float> points) const;

 private:
  int dimension_;
  SparsePanels<float> panels_;
  int stride_;
};

}  // namespace inandout
