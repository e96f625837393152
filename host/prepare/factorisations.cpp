// The block algorithms are those of Golub and Van Loan, Matrix Computations. LAPACK factors each panel.
#include "host/prepare/factorisations.hpp"

#include <cblas.h>

#include "host/prepare/hybrid_matrix.hpp"
#include "inandout/error.hpp"

// LAPACK stores by columns, so it sees a `Matrix` transposed. A routine ends with the lengths of its strings.
// The names are our own, since the declarations in Eigen and in OpenBLAS are incomplete and disagree.
namespace inandout::lapack {
using Size = const blasint&;
void potrf(const char* triangle, Size size, double* a, Size stride, blasint& info,
           std::size_t = 1) asm("dpotrf_");
void getrf(Size rows, Size columns, double* a, Size stride, blasint* swaps, blasint& info) asm("dgetrf_");
void laswp(Size columns, double* a, Size stride, Size first, Size last, const blasint* swaps,
           Size step) asm("dlaswp_");
void latrd(const char* triangle, Size size, Size width, double* a, Size stride, double* beside,
           double* scales, double* w, Size w_stride, std::size_t = 1) asm("dlatrd_");
void stedc(const char* job, Size size, double* diagonal, double* beside, double* vectors, Size stride,
           double* work, Size work_size, blasint* integer_work, Size integer_work_size, blasint& info,
           std::size_t = 1) asm("dstedc_");
void ormtr(const char* side, const char* triangle, const char* form, Size rows, Size columns, double* a,
           Size stride, const double* scales, double* c, Size c_stride, double* work, Size work_size,
           blasint& info, std::size_t = 1, std::size_t = 1, std::size_t = 1) asm("dormtr_");
}  // namespace inandout::lapack

namespace inandout::prepare {

using Eigen::Lower, Eigen::OnTheRight, Eigen::UnitLower, Eigen::Upper;

/// Of a panel.
constexpr Index width = 128;

std::optional<Matrix> cholesky(Matrix a) {
  assert(a.rows() == a.cols());
  keep_blas_serial();
  const Index n = a.rows();
  for (Index k = 0; k < n; k += width) {
    const Index size = std::min(width, n - k);
    const auto corner = a.block(k, k, size, size);
    blasint info = 0;
    lapack::potrf("U", size, &a(k, k), n, info);
    if (info != 0 || !corner.diagonal().allFinite()) return std::nullopt;
    auto panel = a.block(k + size, k, n - k - size, size);
    auto rest = a.bottomRightCorner(panel.rows(), panel.rows());
    for_blocks(panel.rows(), width, [&](Index first, Index count) {
      corner.transpose().triangularView<Upper>().solveInPlace<OnTheRight>(panel.middleRows(first, count));
    });
    for_blocks(panel.rows(), width, [&](Index first, Index count) {
      const auto rows = panel.middleRows(first, count);
      rest.block(first, first, count, count).selfadjointView<Lower>().rankUpdate(rows, -1);
      rest.block(first, 0, count, first).noalias() -= rows * panel.topRows(first).transpose();
    });
  }
  a.triangularView<Eigen::StrictlyUpper>().setZero();
  return a;
}

Vector solve_cholesky(const Matrix& lower, Vector b) {
  lower.triangularView<Lower>().solveInPlace(b);
  lower.transpose().triangularView<Upper>().solveInPlace(b);
  return b;
}

Matrix solve_triangle(const Matrix& lower, Matrix b) {
  for_blocks(b.cols(), 2 * width, [&](Index first, Index count) {
    lower.triangularView<Lower>().solveInPlace(b.middleCols(first, count));
  });
  return b;
}

Matrix whitening_axes(const Matrix& lower) {
  const Index n = lower.rows();
  Matrix axes = Matrix::Identity(n, n);
  for_blocks(n, width, [&](Index first, Index count) {
    const auto corner = lower.bottomRightCorner(n - first, n - first).transpose();
    corner.triangularView<Upper>().solveInPlace<OnTheRight>(axes.block(first, first, count, n - first));
  });
  return axes;
}

Elimination::Elimination(const MatrixView& a) : factors(a.rows(), a.cols()), order(indices(a.rows())) {
  assert(a.rows() >= a.cols());
  const Index m = a.rows();
  const Index n = a.cols();
  for_blocks(m, width, [&](Index first, Index count) {
    factors.middleRows(first, count) = a.middleRows(first, count);
  });
  std::vector<blasint> swaps(width);
  for (Index k = 0; k < n; k += width) {
    const Index size = std::min(width, n - k);
    const Index next = k + size;
    blasint info = 0;
    lapack::getrf(m - k, size, &factors(k, k), m, swaps.data(), info);
    for (Index j = 0; j < size; ++j) std::swap(order[k + j], order[k + swaps[j] - 1]);
    for_blocks(n, width, [&](Index first, Index count) {
      if (first != k) lapack::laswp(count, &factors(k, first), m, 1, size, swaps.data(), 1);
      if (first <= k) return;
      auto top = factors.block(k, first, size, count);
      factors.block(k, k, size, size).triangularView<UnitLower>().solveInPlace(top);
      factors.block(next, first, m - next, count).noalias() -= factors.block(next, k, m - next, size) * top;
    });
  }
}

Matrix Elimination::inverse() const {
  const Index n = factors.rows();
  Matrix result(n, n);
  for_blocks(n, width, [&](Index first, Index count) {
    Eigen::MatrixXd columns = Eigen::MatrixXd::Identity(n, n).middleCols(first, count);
    factors.bottomRightCorner(n - first, n - first)
        .triangularView<UnitLower>()
        .solveInPlace(columns.bottomRows(n - first));
    factors.triangularView<Upper>().solveInPlace(columns);
    result(all, std::span(order).subspan(first, count)) = columns;
  });
  return result;
}

// Elimination moves the scales into U, and leaves a well-conditioned L of the same span (Peters and
// Wilkinson 1970).
ColumnSpace::ColumnSpace(const MatrixView& columns, const Vector& point)
    : squared_projection(point.squaredNorm()) {
  const Elimination elimination(columns);
  log_volume = elimination.log_determinant();
  if (columns.rows() == columns.cols()) return;
  const HybridMatrix basis(elimination.factors.triangularView<UnitLower>());
  const std::optional<Matrix> root = cholesky(basis.gram(Vector::Ones(basis.rows())));
  if (!root) throw NotConverged("the volume of the map back is beyond double precision");
  log_volume += root->diagonal().array().log().sum();
  if (point.size() == 0) return;
  const Vector products = basis.transposed_times(point(elimination.order));
  squared_projection = products.dot(solve_cholesky(*root, products));
}

// The three steps of LAPACK's dsyevd, with polls among them.
Spectrum::Spectrum(const Matrix& symmetric)
    : values(symmetric.rows()), vectors(values.size(), values.size()) {
  constexpr Index narrow = 32;
  keep_blas_serial();
  const Index n = values.size();
  Eigen::MatrixXd reflectors = symmetric;
  Vector scales(n);
  Vector beside(n);
  Vector work(n * (n + narrow) + 1);
  for (Index k = 0; k < n; k += narrow) {
    ProgressScope::poll();
    const Index size = std::min(narrow, n - k);
    const Index next = k + size;
    lapack::latrd("L", n - k, size, &reflectors(k, k), n, &beside[k], &scales[k], work.data(), n);
    if (next < n)
      cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, n - next, size, -1, &reflectors(next, k), n,
                   &work[size], n, 1, &reflectors(next, next), n);
  }
  values = reflectors.diagonal();
  std::vector<blasint> integer_work(3 + 5 * n);
  blasint info = 0;
  lapack::stedc("I", n, values.data(), beside.data(), vectors.data(), n, work.data(), work.size(),
                integer_work.data(), std::ssize(integer_work), info);
  if (info != 0) throw NotConverged("the axes of the target's covariance could not be found");
  // In turn, since LAPACK may write to the reflectors while it works.
  for (Index first = 0; first < n; first += width) {
    ProgressScope::poll();
    lapack::ormtr("L", "L", "N", n, std::min(width, n - first), reflectors.data(), n, scales.data(),
                  &vectors(first, 0), n, work.data(), work.size(), info);
  }
}

}  // namespace inandout::prepare
