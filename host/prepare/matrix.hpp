#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

// Dense linear algebra. BLAS runs single-threaded on blocks that depend on the sizes alone, so results
// are the same to the bit for any number of threads. Long work polls the current `ProgressScope`.
namespace inandout::prepare {

using Vector = std::vector<double>;

/// Stored row by row.
struct Matrix {
  int rows = 0;
  int columns = 0;
  Vector values;

  Matrix() = default;
  Matrix(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(static_cast<std::size_t>(row_count) * column_count) {}
  Matrix(int row_count, int column_count, Vector entries)
      : rows(row_count), columns(column_count), values(std::move(entries)) {}
  static Matrix identity(int size);

  std::span<double> operator[](std::size_t row) { return {values.data() + row * columns, width()}; }
  std::span<const double> operator[](std::size_t row) const {
    return {values.data() + row * columns, width()};
  }

 private:
  std::size_t width() const { return columns; }
};

/// While it lives, factorisations on its thread are single calls of LAPACK however long they take. Panels
/// round otherwise, and a checkpoint of format 2 knows its frame by the exact bits.
class WholeFactorisations {
 public:
  WholeFactorisations();
  WholeFactorisations(const WholeFactorisations&) = delete;
  WholeFactorisations& operator=(const WholeFactorisations&) = delete;
  ~WholeFactorisations();
};

/// Calls work(first, count) on blocks of a matrix's rows, each large enough to repay a task.
void for_row_blocks(int rows, int columns, const std::function<void(int, int)>& work);

Matrix transposed(const Matrix& a);

double dot(std::span<const double> a, std::span<const double> b);
double norm(std::span<const double> a);
/// Also where the squares would overflow or underflow, as in a user's units.
double safe_norm(std::span<const double> a);
/// y += factor x
void add_scaled(std::span<double> y, double factor, std::span<const double> x);
void scale(std::span<double> x, double factor);

Vector times(const Matrix& a, std::span<const double> x);
Vector transposed_times(const Matrix& a, std::span<const double> x);
Matrix times(const Matrix& a, const Matrix& b);
/// a b' for the first `count` rows of b.
Matrix times_transposed(const Matrix& a, const Matrix& b, int count);
/// The images under `a` of points that are stored one after another.
std::vector<float> mapped(const Matrix& a, std::span<const float> points);
/// a = a lower', for a lower triangular matrix.
void apply_triangle(Matrix& a, const Matrix& lower);

/// Adds a' diag(weights) a to the lower triangle of `sum`.
void add_gram(Matrix& sum, const Matrix& a, std::span<const double> weights);
/// Replaces the lower triangle of L L' by L; false if the matrix is not positive definite.
bool factor_cholesky(Matrix& a);
void invert_triangle(Matrix& lower);
/// b = lower^-1 b
void solve_triangle(const Matrix& lower, Matrix& b);
/// (lower lower')^-1 b
Vector solve_cholesky(const Matrix& lower, Vector b);
/// Inverts a square matrix, and returns ln of the size of its determinant.
double invert(Matrix& a);
/// As many rows as there are columns, far from dependent, by elimination with row pivoting.
std::vector<int> independent_rows(const Matrix& a);
/// The eigenvectors, as columns, of the symmetric matrix with this lower triangle.
Matrix eigenvectors(Matrix a);
/// Replaces independent columns by well-conditioned ones of the same span, and returns ln of the factor by
/// which the volume that they span has shrunk. Rows and columns may differ in scale by any factor.
double condition_columns(Matrix& a);

template <class T>
std::vector<T> select(const std::vector<T>& items, std::span<const int> chosen) {
  std::vector<T> result;
  result.reserve(chosen.size());
  for (const int index : chosen) result.push_back(items[index]);
  return result;
}

Matrix select(const Matrix& a, std::span<const int> rows);

/// 0, 1, ..., count - 1
std::vector<int> indices(std::size_t count);

}  // namespace inandout::prepare
