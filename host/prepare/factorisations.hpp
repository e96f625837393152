// Dense factorisations, cut into panels so that threads share them and a stop is never long in coming. Each
// polls the current `ProgressScope`. A symmetric matrix is given by its lower triangle.
#pragma once

#include <optional>

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// The lower triangular L with L L' = a; nothing unless a is positive definite.
std::optional<Matrix> cholesky(Matrix a);
/// (L L')^-1 b
Vector solve_cholesky(const Matrix& lower, Vector b);
/// L^-1 b
Matrix solve_triangle(const Matrix& lower, Matrix b);
/// The upper triangular L'^-1: the axes along which L L' is the identity.
Matrix whitening_axes(const Matrix& lower);

/// Elimination with row pivoting, a(order, all) = L U, of a matrix that is at least as tall as it is wide.
struct Elimination {
  explicit Elimination(const MatrixView& a);

  /// As many rows as there are columns, far from dependent.
  std::vector<int> independent_rows() const { return {order.begin(), order.begin() + factors.cols()}; }
  /// ln |det U|
  double log_determinant() const { return factors.diagonal().array().abs().log().sum(); }
  /// Of a square matrix.
  Matrix inverse() const;

  Eigen::MatrixXd factors;
  std::vector<int> order;
};

/// Of independent columns, whose rows and columns may differ in scale by any factor.
struct ColumnSpace {
  explicit ColumnSpace(const MatrixView& columns, const Vector& point = {});
  /// Of a sparse matrix; see sparse_column_space.cpp.
  explicit ColumnSpace(const Rows& matrix, const Vector& point = {});

  double log_volume = 0;          ///< that the columns span
  double squared_projection = 0;  ///< of the point on their span
};

struct Spectrum {
  explicit Spectrum(const Matrix& symmetric);

  Vector values;   ///< rising
  Matrix vectors;  ///< one in each row
};

}  // namespace inandout::prepare
