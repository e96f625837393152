#include "host/prepare/hybrid_matrix.hpp"

#include <cblas.h>

#include <algorithm>

namespace inandout::prepare {

HybridMatrix::HybridMatrix(Matrix matrix) : sparse_(matrix.rows(), matrix.cols()), dense_(std::move(matrix)) {
  for (int i = 0; i < rows(); ++i) {
    ProgressScope::poll_at(i);
    sparse_.startVec(i);
    if (is_short((dense_.row(i).array() != 0).count())) {
      for (Index j = 0; j < cols(); ++j)
        if (dense_(i, j) != 0) sparse_.insertBack(i, j) = dense_(i, j);
    } else {
      if (std::ssize(long_rows_) < i) dense_.row(std::ssize(long_rows_)) = dense_.row(i);
      long_rows_.push_back(i);
    }
  }
  sparse_.finalize();
  dense_.conservativeResize(std::ssize(long_rows_), cols());
}

HybridMatrix::HybridMatrix(Index rows, Index columns, const std::function<std::vector<Term>(int)>& terms_of)
    : sparse_(rows, columns), dense_(0, columns) {
  std::vector<Eigen::Triplet<double>> triplets;
  for (int i = 0; i < rows; ++i) {
    ProgressScope::poll_at(i);
    const std::vector<Term> terms = terms_of(i);
    if (is_short(std::ssize(terms))) {
      for (const auto [column, value] : terms) triplets.emplace_back(i, column, value);
      continue;
    }
    const Index k = std::ssize(long_rows_);
    if (k == dense_.rows()) dense_.conservativeResize(k + std::min(rows - i, 1 + 4 * k), columns);
    dense_.row(k).setZero();
    for (const auto [column, value] : terms) dense_(k, column) += value;
    long_rows_.push_back(i);
  }
  sparse_.setFromTriplets(triplets.begin(), triplets.end());
  dense_.conservativeResize(std::ssize(long_rows_), columns);
}

HybridMatrix HybridMatrix::diagonal(const Vector& entries) {
  return {entries.size(), entries.size(), [&](int i) { return std::vector<Term>{{i, entries[i]}}; }};
}

Matrix HybridMatrix::to_dense() const {
  if (dense_.rows() == rows()) return dense_;
  Matrix result = sparse_;
  result(long_rows_, all) = dense_;
  return result;
}

void HybridMatrix::keep_rows(std::span<const int> kept) {
  assert(std::ranges::is_sorted(kept));
  Sparse sparse(std::ssize(kept), cols());
  std::vector<int> long_rows;
  for (int i = 0, k = 0; i < sparse.rows(); ++i) {
    sparse.startVec(i);
    for (Sparse::InnerIterator term(sparse_, kept[i]); term; ++term)
      sparse.insertBack(i, term.col()) = term.value();
    while (k < dense_.rows() && long_rows_[k] < kept[i]) ++k;
    if (k == dense_.rows() || long_rows_[k] != kept[i]) continue;
    dense_.row(std::ssize(long_rows)) = dense_.row(k);
    long_rows.push_back(i);
  }
  sparse.finalize();
  sparse_.swap(sparse);
  long_rows_ = std::move(long_rows);
  dense_.conservativeResize(std::ssize(long_rows_), cols());
}

Vector HybridMatrix::operator*(const Vector& x) const {
  ProgressScope::poll();
  if (dense_.rows() == rows()) return dense_ * x;
  Vector result = sparse_ * x;
  result(long_rows_) = dense_ * x;
  return result;
}

Vector HybridMatrix::transposed_times(const Vector& x) const {
  if (dense_.rows() == rows()) return dense_.transpose() * x;
  return dense_.transpose() * Vector(x(long_rows_)) + sparse_.transpose() * x;
}

Matrix HybridMatrix::times(const MatrixView& b) const {
  if (dense_.rows() == rows()) return product(dense_, b);
  Matrix result(rows(), b.cols());
  for_row_blocks(rows(), b.cols(), [&](Index first, Index count) {
    result.middleRows(first, count).noalias() = sparse_.middleRows(first, count) * b;
  });
  result(long_rows_, all) = product(dense_, b);
  return result;
}

Matrix HybridMatrix::gram(const Vector& weights) const {
  Matrix sum = prepare::gram(dense_, weights(long_rows_));
  // Eigen's sparse product takes over twice as long.
  for (Index i = 0; i < rows(); ++i) {
    ProgressScope::poll_at(i);
    for (Sparse::InnerIterator first(sparse_, i); first; ++first)
      for (Sparse::InnerIterator second(sparse_, i); second && second.col() <= first.col(); ++second)
        sum(first.col(), second.col()) += weights[i] * first.value() * second.value();
  }
  return sum;
}

Vector HybridMatrix::row_norms() const {
  Vector squares = sparse_.cwiseAbs2() * Vector::Ones(cols());
  squares(long_rows_) = dense_.rowwise().squaredNorm();
  return squares.cwiseSqrt();
}

Matrix HybridMatrix::times_triangle(const Matrix& upper) const {
  Matrix result = Matrix::Zero(rows(), cols());
  visit_times_triangle(upper, [&](Index row, const VectorView& values) { result.row(row) = values; });
  return result;
}

Vector HybridMatrix::row_norms_after(const Matrix& upper) const {
  Vector norms = Vector::Zero(rows());
  visit_times_triangle(upper, [&](Index row, const VectorView& values) { norms[row] = values.norm(); });
  return norms;
}

/// Leaves out rows without terms.
void HybridMatrix::visit_times_triangle(const Matrix& upper, const Visit& visit) const {
  const Index d = cols();
  for_row_blocks(dense_.rows(), d, [&](Index first, Index count) {
    Matrix block = dense_.middleRows(first, count);
    // Eigen's triangular product makes two more copies, which can cost more than the product.
    cblas_dtrmm(CblasRowMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, count, d, 1, upper.data(),
                d, block.data(), d);
    for (Index k = 0; k < count; ++k) visit(long_rows_[first + k], block.row(k));
  });
  for_row_blocks(rows(), d, [&](Index first, Index count) {
    Eigen::RowVectorXd values(d);
    for (Index i = first; i < first + count; ++i) {
      Sparse::InnerIterator term(sparse_, i);
      if (!term) continue;
      for (values.setZero(); term; ++term)
        values.tail(d - term.col()) += term.value() * upper.row(term.col()).tail(d - term.col());
      visit(i, values);
    }
  });
}

}  // namespace inandout::prepare
