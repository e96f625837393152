#include "host/prepare/matrix.hpp"

#include <cblas.h>
#include <f77blas.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/common/progress.hpp"
#include "host/prepare/panels.hpp"
#include "inandout/error.hpp"
#include "kernels/cpu/parallel.hpp"

// LAPACK stores by columns, so it sees each matrix transposed, and a lower triangle as an upper one.
// NOLINTNEXTLINE(bugprone-reserved-identifier): OpenBLAS exports this routine, but does not declare it.
extern "C" void dsyevd_(const char* job, const char* triangle, const blasint* size, double* a,
                        const blasint* stride, double* values, double* work, const blasint* work_size,
                        blasint* integer_work, const blasint* integer_work_size, blasint* info,
                        std::size_t job_length, std::size_t triangle_length);

namespace inandout::prepare {
namespace {

constexpr int block = 256;

/// OpenBLAS's own threads would change the order of its sums.
void keep_blas_serial() {
  if (openblas_get_num_threads() != 1) openblas_set_num_threads(1);
}

thread_local int requests_for_whole = 0;

/// Whether a single call of LAPACK for this many operations would delay a stop. It is about 0.3 s of work.
bool is_long(double operations) { return operations > 1e10 && requests_for_whole == 0; }

double cube_of(int size) { return std::pow(size, 3); }

int blocks_in(int count, int size) { return (count + size - 1) / size; }

/// Adds the Gram matrix of the rows from `first` to before `end` to `sum`, one task for each band of `sum`.
void add_gram_of(Matrix& sum, const Matrix& a, std::span<const double> weights, int first, int end) {
  const int d = a.columns;
  constexpr int slab = 2 * block;
  Matrix scaled(std::min(slab, end - first), d);
  for (int start = first; start < end; start += slab) {
    const int count = std::min(slab, end - start);
    for (int i = 0; i < count; ++i) {
      const double root = std::sqrt(weights[start + i]);
      std::ranges::transform(a[start + i], scaled[i].begin(), [root](double x) { return root * x; });
    }
    const int bands = blocks_in(d, block);
    const int height = blocks_in(d, bands);
    parallel_for(bands, [&](std::size_t index) {
      ProgressScope::poll();
      const int top = static_cast<int>(index) * height;
      const int size = std::min(height, d - top);
      const double* band = &scaled[0][top];
      cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, size, count, 1, band, d, 1, &sum[top][top], d);
      if (top > 0)
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, size, top, count, 1, band, d, scaled[0].data(),
                    d, 1, sum[top].data(), d);
    });
  }
}

Vector matrix_vector(const Matrix& a, CBLAS_TRANSPOSE form, std::span<const double> x) {
  Vector result(form == CblasTrans ? a.columns : a.rows);
  keep_blas_serial();
  if (a.values.size() > 1000000) ProgressScope::poll();
  if (!a.values.empty())
    cblas_dgemv(CblasRowMajor, form, a.rows, a.columns, 1, a.values.data(), a.columns, x.data(), 1, 0,
                result.data(), 1);
  return result;
}

struct Elimination {
  Matrix factors;              ///< L and U, transposed
  std::vector<blasint> swaps;  ///< step j swapped row j with this one, counted from 1
};

/// With row pivoting, for a matrix that is at least as tall as it is wide.
Elimination eliminate(const Matrix& a) {
  keep_blas_serial();
  Matrix factors = transposed(a);
  if (is_long(static_cast<double>(a.values.size()) * a.columns)) {
    std::vector<blasint> swaps = panels::eliminate(factors);
    return {std::move(factors), std::move(swaps)};
  }
  std::vector<blasint> swaps(a.columns);
  blasint rows = a.rows;
  blasint columns = a.columns;
  blasint info = 0;
  BLASFUNC(dgetrf)(&rows, &columns, factors.values.data(), &rows, swaps.data(), &info);
  return {std::move(factors), std::move(swaps)};
}

}  // namespace

WholeFactorisations::WholeFactorisations() { ++requests_for_whole; }
WholeFactorisations::~WholeFactorisations() { --requests_for_whole; }

Matrix Matrix::identity(int size) {
  Matrix result(size, size);
  for (int i = 0; i < size; ++i) result[i][i] = 1;
  return result;
}

void for_row_blocks(int rows, int columns, const std::function<void(int, int)>& work) {
  if (columns == 0) return;
  keep_blas_serial();
  const int size = std::max(block, 65536 / columns);
  parallel_for(blocks_in(rows, size), [&](std::size_t index) {
    ProgressScope::poll();
    const int first = static_cast<int>(index) * size;
    work(first, std::min(size, rows - first));
  });
}

Matrix transposed(const Matrix& a) {
  Matrix result(a.columns, a.rows);
  for (int start = 0; start < a.rows; start += 16) {
    ProgressScope::poll_at(start / 16);
    for (int j = 0; j < a.columns; ++j)
      for (int i = start; i < std::min(start + 16, a.rows); ++i) result[j][i] = a[i][j];
  }
  return result;
}

double dot(std::span<const double> a, std::span<const double> b) {
  keep_blas_serial();
  return cblas_ddot(static_cast<blasint>(a.size()), a.data(), 1, b.data(), 1);
}

double norm(std::span<const double> a) { return std::sqrt(dot(a, a)); }

double safe_norm(std::span<const double> a) {
  keep_blas_serial();
  return cblas_dnrm2(static_cast<blasint>(a.size()), a.data(), 1);
}

void add_scaled(std::span<double> y, double factor, std::span<const double> x) {
  keep_blas_serial();
  cblas_daxpy(static_cast<blasint>(x.size()), factor, x.data(), 1, y.data(), 1);
}

void scale(std::span<double> x, double factor) {
  for (double& value : x) value *= factor;
}

Vector times(const Matrix& a, std::span<const double> x) { return matrix_vector(a, CblasNoTrans, x); }

Vector transposed_times(const Matrix& a, std::span<const double> x) {
  return matrix_vector(a, CblasTrans, x);
}

Matrix times(const Matrix& a, const Matrix& b) {
  Matrix result(a.rows, b.columns);
  if (result.values.empty()) return result;
  for_row_blocks(a.rows, a.columns, [&](int first, int count) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, b.columns, a.columns, 1, a[first].data(),
                a.columns, b.values.data(), b.columns, 0, result[first].data(), b.columns);
  });
  return result;
}

Matrix times_transposed(const Matrix& a, const Matrix& b, int count) {
  Matrix result(a.rows, count);
  if (result.values.empty()) return result;
  for_row_blocks(count, b.columns, [&](int first, int size) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, a.rows, size, a.columns, 1, a.values.data(),
                a.columns, b[first].data(), b.columns, 0, &result[0][first], count);
  });
  return result;
}

std::vector<float> mapped(const Matrix& a, std::span<const float> points) {
  const Matrix rows(static_cast<int>(points.size() / a.columns), a.columns, {points.begin(), points.end()});
  const Vector images = times_transposed(rows, a, a.rows).values;
  return {images.begin(), images.end()};
}

void apply_triangle(Matrix& a, const Matrix& lower) {
  for_row_blocks(a.rows, a.columns, [&](int first, int count) {
    cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, a.columns, 1,
                lower.values.data(), a.columns, a[first].data(), a.columns);
  });
}

void add_gram(Matrix& sum, const Matrix& a, std::span<const double> weights) {
  if (a.values.empty()) return;
  keep_blas_serial();
  // A narrow sum has a single band, so a tall matrix is shared out by rows instead.
  const int parts = a.columns > block ? 1 : std::min(blocks_in(a.rows, 16 * block), 16);
  if (parts <= 1) return add_gram_of(sum, a, weights, 0, a.rows);
  const int size = blocks_in(a.rows, parts);
  std::vector<Matrix> partial(parts, Matrix(a.columns, a.columns));
  parallel_for(parts, [&](std::size_t part) {
    const int first = static_cast<int>(part) * size;
    add_gram_of(partial[part], a, weights, first, std::min(first + size, a.rows));
  });
  for (const Matrix& part : partial) add_scaled(sum.values, 1, part.values);
}

bool factor_cholesky(Matrix& a) {
  keep_blas_serial();
  char upper = 'U';
  blasint info = 0;
  if (!is_long(cube_of(a.rows) / 3)) {
    BLASFUNC(dpotrf)(&upper, &a.rows, a.values.data(), &a.rows, &info);
  } else if (!panels::factor_cholesky(a)) {
    return false;
  }
  for (int i = 0; i < a.rows; ++i)
    if (!std::isfinite(a[i][i])) return false;
  return info == 0;
}

void invert_triangle(Matrix& lower) {
  keep_blas_serial();
  if (is_long(cube_of(lower.rows) / 3)) return panels::invert_triangle(lower);
  char upper = 'U';
  char general_diagonal = 'N';
  blasint info = 0;
  BLASFUNC(dtrtri)(&upper, &general_diagonal, &lower.rows, lower.values.data(), &lower.rows, &info);
  for (int i = 0; i < lower.rows; ++i) std::ranges::fill(lower[i].subspan(i + 1), 0.0);
}

void solve_triangle(const Matrix& lower, Matrix& b) {
  keep_blas_serial();
  parallel_for(blocks_in(b.columns, block), [&](std::size_t index) {
    ProgressScope::poll();
    const int first = static_cast<int>(index) * block;
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, b.rows,
                std::min(block, b.columns - first), 1, lower.values.data(), b.rows, &b[0][first], b.columns);
  });
}

Vector solve_cholesky(const Matrix& lower, Vector b) {
  keep_blas_serial();
  for (const CBLAS_TRANSPOSE form : {CblasNoTrans, CblasTrans})
    cblas_dtrsv(CblasRowMajor, CblasLower, form, CblasNonUnit, lower.rows, lower.values.data(), lower.rows,
                b.data(), 1);
  return b;
}

double invert(Matrix& a) {
  keep_blas_serial();
  Matrix factors = std::exchange(a, Matrix::identity(a.rows));
  std::vector<blasint> swaps(a.rows);
  blasint info = 0;
  if (is_long(2 * cube_of(a.rows) / 3)) {
    swaps = panels::eliminate(factors);
  } else {
    BLASFUNC(dgetrf)(&a.rows, &a.rows, factors.values.data(), &a.rows, swaps.data(), &info);
  }
  if (info == 0)
    for_row_blocks(a.rows, a.rows, [&](int first, blasint count) {
      char plain = 'N';
      blasint unused = 0;
      BLASFUNC(dgetrs)(&plain, &a.rows, &count, factors.values.data(), &a.rows, swaps.data(), a[first].data(),
                       &a.rows, &unused);
    });
  double log_determinant = 0;
  for (int j = 0; j < a.rows; ++j) log_determinant += std::log(std::abs(factors[j][j]));
  return log_determinant;
}

std::vector<int> independent_rows(const Matrix& a) {
  const std::vector<blasint> swaps = eliminate(a).swaps;
  std::vector<int> order = indices(a.rows);
  for (int j = 0; j < a.columns; ++j) std::swap(order[j], order[swaps[j] - 1]);
  order.resize(a.columns);
  return order;
}

Matrix eigenvectors(Matrix a) {
  keep_blas_serial();
  if (is_long(6 * cube_of(a.rows))) return panels::eigenvectors(a);
  const blasint size = a.rows;
  const blasint work_size = 1 + 6 * size + 2 * size * size;
  const blasint integer_work_size = 3 + 5 * size;
  Vector values(size);
  Vector work(work_size);
  std::vector<blasint> integer_work(integer_work_size);
  blasint info = 0;
  dsyevd_("V", "U", &size, a.values.data(), &size, values.data(), work.data(), &work_size,
          integer_work.data(), &integer_work_size, &info, 1, 1);
  if (info != 0) throw NotConverged("the axes of the target's covariance could not be found");
  return transposed(a);
}

// Elimination with row pivoting moves the scales into U, and leaves a well-conditioned L of the same span.
double condition_columns(Matrix& a) {
  const auto [factors, swaps] = eliminate(a);
  a = transposed(factors);
  double log_volume = 0;
  for (int j = a.columns - 1; j >= 0; --j) {
    log_volume += std::log(std::abs(a[j][j]));
    std::ranges::fill(a[j].subspan(j), 0.0);
    a[j][j] = 1;
    if (swaps[j] - 1 != j) std::ranges::swap_ranges(a[j], a[swaps[j] - 1]);
  }
  return log_volume;
}

Matrix select(const Matrix& a, std::span<const int> rows) {
  Matrix result(static_cast<int>(rows.size()), a.columns);
  for (int i = 0; i < result.rows; ++i) {
    ProgressScope::poll_at(i);
    std::ranges::copy(a[rows[i]], result[i].begin());
  }
  return result;
}

std::vector<int> indices(std::size_t count) {
  std::vector<int> result(count);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

}  // namespace inandout::prepare
