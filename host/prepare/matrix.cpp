#include "host/prepare/matrix.hpp"

#include <cblas.h>

#include "kernels/parallel.hpp"

namespace inandout::prepare {
namespace {

/// BLAS nears its full speed on blocks of this width, and with this many entries they repay a task.
constexpr Index width = 256;
constexpr Index least_entries = width * width;

Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

/// With one task for each band of the result.
Matrix gram_in_bands(const MatrixView& a, const VectorView& roots) {
  const Index d = a.cols();
  Matrix sum = Matrix::Zero(d, d);
  Matrix scaled;
  for (Index first = 0; d > 0 && first < a.rows(); first += 2 * width) {
    const Index count = std::min(2 * width, a.rows() - first);
    scaled = roots.segment(first, count).asDiagonal() * a.middleRows(first, count);
    for_blocks(d, divide_up(d, divide_up(d, width)), [&](Index top, Index height) {
      const auto band = scaled.middleCols(top, height).transpose();
      sum.block(top, top, height, height).selfadjointView<Eigen::Lower>().rankUpdate(band);
      sum.block(top, 0, height, top).noalias() += band * scaled.leftCols(top);
    });
  }
  return sum;
}

}  // namespace

void keep_blas_serial() {
  if (openblas_get_num_threads() != 1) openblas_set_num_threads(1);
}

void for_blocks(Index total, Index block, const BlockWork& work) {
  keep_blas_serial();
  if (total == 0) return;
  parallel_for(divide_up(total, block), [&](Index index) {
    ProgressScope::poll();
    work(index * block, std::min(block, total - index * block));
  });
}

void for_row_blocks(Index rows, Index columns, const BlockWork& work) {
  for_blocks(rows, std::max(width, least_entries / std::max<Index>(columns, 1)), work);
}

Matrix product(const MatrixView& a, const MatrixView& b) {
  Matrix result(a.rows(), b.cols());
  for_row_blocks(a.rows(), a.cols(), [&](Index first, Index count) {
    result.middleRows(first, count).noalias() = a.middleRows(first, count) * b;
  });
  return result;
}

Matrix gram(const MatrixView& a, const VectorView& weights) {
  assert(weights.size() == a.rows());
  const Vector roots = weights.cwiseSqrt();
  // A narrow result has a single band, so a tall matrix is shared out by rows instead.
  constexpr Index most_parts = 16;
  const Index height = std::max(most_parts * width, divide_up(a.rows(), most_parts));
  if (a.cols() > width || a.rows() <= height) return gram_in_bands(a, roots);
  std::vector<Matrix> parts(divide_up(a.rows(), height));
  for_blocks(a.rows(), height, [&](Index first, Index count) {
    parts[first / height] = gram_in_bands(a.middleRows(first, count), roots.segment(first, count));
  });
  return std::accumulate(parts.begin() + 1, parts.end(), parts.front());
}

Moments::Moments(Matrix points) : mean(points.colwise().mean()) {
  points.rowwise() -= mean.transpose();
  covariance = gram(points) / points.rows();
}

}  // namespace inandout::prepare
