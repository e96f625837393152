#pragma once

#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// A row that cuts off no more than this share of its offset is redundant.
inline constexpr double redundancy_margin = 1e-10;
/// A unit normal this close to the span of others lies in it.
inline constexpr double dependent_normal = 1e-12;

/// About what a row costs in drawing 10,000 samples, in multiplications: the most that its removal can repay.
constexpr double worth_of_row(Index dimension) { return 2e4 * static_cast<double>(dimension + 8); }

/// A rounded region's rows, of unit length and nearest first, for checking many points against.
class HalfSpaces {
 public:
  /// `first_normals` are the rows from before rounding, which save work if they are sparse; it may be empty.
  HalfSpaces(Region region, HybridMatrix first_normals);

  int count() const { return static_cast<int>(normals_.rows()); }
  int dimension() const { return static_cast<int>(normals_.cols()); }
  auto normal(int row) const { return normals_.row(row).transpose(); }
  double offset(int row) const { return offsets_[row]; }
  /// The region's label of each row.
  const std::vector<int>& labels() const { return labels_; }
  /// The number of rows within this distance of the origin.
  int count_within(double distance) const;

  void keep(const std::vector<int>& rows);

  using Visit = std::function<void(std::size_t point, const VectorView& heights)>;
  /// Visits each point, in parallel, with its products with the first `rows` normals. Returns the work for
  /// one point, in multiplications.
  double measure(const Matrix& points, int rows, const Visit& visit) const;

 private:
  Matrix normals_;
  Vector offsets_;
  std::vector<int> labels_;
  Vector lengths_;  ///< that the normals had in the region
  HybridMatrix first_normals_;
  Matrix axes_;  ///< the map to the coordinates of `first_normals_`
};

}  // namespace inandout::prepare
