#pragma once

#include <Eigen/SparseCore>

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// A sparse matrix whose long rows are kept in a dense one. Bounds on variables and most rows of a network
/// stay sparse, so rounding costs them next to nothing.
class HybridMatrix {
 public:
  HybridMatrix() = default;
  explicit HybridMatrix(Matrix matrix);
  /// Asks for the terms of each row in turn. Those of the same column add up.
  HybridMatrix(Index rows, Index columns, const std::function<std::vector<Term>(int row)>& terms_of);
  static HybridMatrix diagonal(const Vector& entries);

  Index rows() const { return sparse_.rows(); }
  Index cols() const { return sparse_.cols(); }
  /// The numbers stored.
  double entries() const { return static_cast<double>(sparse_.nonZeros() + dense_.size()); }
  Matrix to_dense() const;
  /// Takes rising indices.
  void keep_rows(std::span<const int> kept);

  Vector operator*(const Vector& x) const;
  Vector transposed_times(const Vector& x) const;
  Matrix times(const MatrixView& b) const;
  Matrix times_triangle(const Matrix& upper) const;
  /// The lower triangle of A' diag(weights) A.
  Matrix gram(const Vector& weights) const;

  Vector row_norms() const;
  /// Those of `times_triangle`, which is never held whole.
  Vector row_norms_after(const Matrix& upper) const;

 private:
  using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  using Visit = std::function<void(Index row, const VectorView& values)>;

  /// A term costs about as much as eight entries of a dense row.
  bool is_short(Index terms) const { return 8 * terms <= cols(); }
  void visit_times_triangle(const Matrix& upper, const Visit& visit) const;

  Sparse sparse_;  ///< in which the long rows are empty
  Matrix dense_;
  std::vector<int> long_rows_;  ///< the index of each row of `dense_`
};

}  // namespace inandout::prepare
