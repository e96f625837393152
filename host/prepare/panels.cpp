#include "host/prepare/panels.hpp"

#include <cblas.h>
#include <f77blas.h>

#include <algorithm>

#include "host/common/progress.hpp"
#include "inandout/error.hpp"
#include "kernels/cpu/parallel.hpp"

// OpenBLAS exports these routines, but does not declare them. Each ends with the lengths of its strings.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void dlatrd_(const char* triangle, const blasint* size, const blasint* width, double* a,
             const blasint* stride, double* beside, double* scales, double* w, const blasint* w_stride,
             std::size_t);
void dstedc_(const char* job, const blasint* size, double* diagonal, double* beside, double* vectors,
             const blasint* stride, double* work, const blasint* work_size, blasint* integer_work,
             const blasint* integer_work_size, blasint* info, std::size_t);
void dormtr_(const char* side, const char* triangle, const char* form, const blasint* rows,
             const blasint* columns, double* a, const blasint* stride, const double* scales, double* c,
             const blasint* c_stride, double* work, const blasint* work_size, blasint* info, std::size_t,
             std::size_t, std::size_t);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace inandout::prepare::panels {
namespace {

constexpr int width = 128;

/// Calls work(first, count), in parallel, on the panels from `start` to before `end`.
void for_panels(int start, int end, const std::function<void(int, int)>& work) {
  parallel_for((end - start + width - 1) / width, [&](std::size_t index) {
    ProgressScope::poll();
    const int first = start + static_cast<int>(index) * width;
    work(first, std::min(width, end - first));
  });
}

/// A symmetric matrix as Q T Q', in the form of LAPACK's `dsytrd`.
struct Tridiagonal {
  Matrix reflectors;
  Vector scales;
  Vector diagonal;
  Vector beside;
};

Tridiagonal tridiagonal_of(const Matrix& symmetric) {
  constexpr int narrow = 32;
  const blasint n = symmetric.rows;
  Tridiagonal result{transposed(symmetric), Vector(n), Vector(n), Vector(n)};
  Matrix& a = result.reflectors;
  Matrix w(narrow, n);
  for (int k = 0; k < n; k += narrow) {
    ProgressScope::poll();
    const blasint left = n - k;
    const blasint count = std::min(narrow, left);
    dlatrd_("L", &left, &count, &a[k][k], &n, &result.beside[k], &result.scales[k], w.values.data(), &n, 1);
    if (count < left)
      cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, left - count, count, -1, &a[k][k + count], n,
                   &w[0][count], n, 1, &a[k + count][k + count], n);
    for (int j = k; j < k + count; ++j) result.diagonal[j] = a[j][j];
  }
  return result;
}

}  // namespace

bool factor_cholesky(Matrix& a) {
  blasint n = a.rows;
  for (int k = 0; k < n; k += width) {
    blasint size = std::min(width, n - k);
    char upper = 'U';
    blasint info = 0;
    BLASFUNC(dpotrf)(&upper, &size, &a[k][k], &n, &info);
    if (info != 0) return false;
    const int next = k + size;
    for_panels(next, n, [&](int first, int count) {
      cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, size, 1, &a[k][k],
                  n, &a[first][k], n);
    });
    for_panels(next, n, [&](int first, int count) {
      cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, count, size, -1, &a[first][k], n, 1,
                  &a[first][first], n);
      cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, first - next, size, -1, &a[first][k], n,
                  &a[next][k], n, 1, &a[first][next], n);
    });
  }
  return true;
}

void invert_triangle(Matrix& lower) {
  const int n = lower.rows;
  Matrix inverse = Matrix::identity(n);
  for_panels(0, n, [&](int first, int count) {
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n - first, count, 1,
                &lower[first][first], n, &inverse[first][first], n);
  });
  lower = std::move(inverse);
}

std::vector<int> eliminate(Matrix& factors) {
  const int n = factors.rows;
  blasint m = factors.columns;
  std::vector<int> swaps(n);
  for (int k = 0; k < n; k += width) {
    blasint height = m - k;
    blasint size = std::min(width, n - k);
    blasint info = 0;
    BLASFUNC(dgetrf)(&height, &size, &factors[k][k], &m, &swaps[k], &info);
    blasint next = k + size;
    for (int j = k; j < next; ++j) swaps[j] += k;
    const auto swap_rows = [&](int first, blasint count) {
      blasint from = k + 1;
      blasint forwards = 1;
      BLASFUNC(dlaswp)(&count, factors[first].data(), &m, &from, &next, swaps.data(), &forwards);
    };
    for_panels(0, k, swap_rows);
    for_panels(next, n, [&](int first, int count) {
      swap_rows(first, count);
      cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, size, count, 1,
                  &factors[k][k], m, &factors[first][k], m);
      cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m - next, count, size, -1, &factors[k][next], m,
                  &factors[first][k], m, 1, &factors[first][next], m);
    });
  }
  return swaps;
}

Matrix eigenvectors(const Matrix& a) {
  const blasint n = a.rows;
  Tridiagonal form = tridiagonal_of(a);
  Matrix vectors(n, n);
  const blasint work_size = 1 + 4 * n + n * n;
  const blasint integer_work_size = 3 + 5 * n;
  Vector work(work_size);
  std::vector<blasint> integer_work(integer_work_size);
  blasint info = 0;
  dstedc_("I", &n, form.diagonal.data(), form.beside.data(), vectors.values.data(), &n, work.data(),
          &work_size, integer_work.data(), &integer_work_size, &info, 1);
  if (info != 0) throw NotConverged("the axes of the target's covariance could not be found");
  // In turn, since LAPACK may write to the reflectors while it works.
  for (int first = 0; first < n; first += width) {
    ProgressScope::poll();
    const blasint count = std::min(width, n - first);
    dormtr_("L", "L", "N", &n, &count, form.reflectors.values.data(), &n, form.scales.data(),
            vectors[first].data(), &n, work.data(), &work_size, &info, 1, 1, 1);
  }
  return transposed(vectors);
}

}  // namespace inandout::prepare::panels
