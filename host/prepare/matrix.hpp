// Eigen's dense types, and the products that are large enough to share among threads. BLAS runs serially on
// blocks that depend on the sizes alone, so results are the same to the bit for any number of threads.
#pragma once

#include <Eigen/Core>
#include <cassert>
#include <functional>
#include <utility>

#include "host/prepare/indices.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout::prepare {

using Eigen::Index;
using Eigen::indexing::all;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using VectorView = Eigen::Ref<const Vector>;
using MatrixView = Eigen::Ref<const Matrix>;

inline Eigen::Map<const Vector> view(std::span<const double> x) { return {x.data(), std::ssize(x)}; }
/// Of rows that are stored one after another.
template <class Scalar>
auto view(const Scalar* entries, Index rows, Index columns) {
  return Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>::Map(entries, rows, columns);
}
inline auto normals_of(const Frame& frame) {
  assert(!frame.is_sparse());
  return view(frame.normals.data(), frame.facets(), frame.dimension);
}
inline auto basis_of(const Frame& frame) {
  assert(!frame.is_sparse());
  return view(frame.basis.data(), frame.variables(), frame.dimension);
}

/// Points that are stored one after another, as rows.
inline Matrix points_of(std::span<const float> points, Index dimension) {
  return view(points.data(), std::ssize(points) / dimension, dimension).cast<double>();
}

/// The entries of a vector or a matrix, row by row.
template <class Dense>
auto span_of(Dense&& dense) {
  return std::span(dense.data(), dense.size());
}
template <class Scalar = double, class Dense>
std::vector<Scalar> to_vector(const Dense& dense) {
  static_assert(Dense::PlainObject::IsRowMajor || Dense::IsVectorAtCompileTime);
  const auto& plain = dense.eval();
  return {plain.data(), plain.data() + plain.size()};
}

/// OpenBLAS's own threads would change the order of its sums. `for_blocks` calls this, and so must any work
/// that starts with a product of its own.
void keep_blas_serial();

using BlockWork = std::function<void(Index first, Index count)>;
/// Cuts `total` items into blocks, and works on them in parallel. Polls the current `ProgressScope`.
void for_blocks(Index total, Index block, const BlockWork& work);
/// The same for the rows of a matrix, in blocks that repay a task.
void for_row_blocks(Index rows, Index columns, const BlockWork& work);

Matrix product(const MatrixView& a, const MatrixView& b);
/// The lower triangle of a' diag(weights) a.
Matrix gram(const MatrixView& a, const VectorView& weights);
inline Matrix gram(const MatrixView& a) { return gram(a, Vector::Ones(a.rows())); }

/// Of the rows of a matrix.
struct Moments {
  explicit Moments(Matrix points);

  Vector mean;
  Matrix covariance;  ///< its lower triangle
};

}  // namespace inandout::prepare
