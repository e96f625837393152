#include "host/common/progress.hpp"

#include "host/prepare/panels.hpp"
#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

namespace panels = prepare::panels;

constexpr int size = 300;

Matrix random_matrix(int rows) {
  Random random(1);
  return {rows, size, normal_vector(random, rows * size)};
}

Matrix positive_definite() {
  Matrix sum(size, size);
  add_gram(sum, random_matrix(2 * size), Vector(size + size, 1));
  return sum;
}

auto near(const Matrix& matrix) { return ::testing::Pointwise(::testing::DoubleNear(1e-9), matrix.values); }

TEST(Panels, FactorAndInvertAsOneCallDoes) {
  Matrix whole = positive_definite();
  Matrix cut = whole;
  ASSERT_TRUE(prepare::factor_cholesky(whole) && panels::factor_cholesky(cut));
  EXPECT_THAT(cut.values, near(whole));
  prepare::invert_triangle(whole);
  panels::invert_triangle(cut);
  EXPECT_THAT(cut.values, near(whole));
}

TEST(Panels, EliminateAsOneCallDoes) {
  Matrix whole = random_matrix(size + 50);
  Matrix cut = transposed(whole);
  panels::eliminate(cut);
  double log_volume = 0;
  for (int j = 0; j < size; ++j) log_volume += std::log(std::abs(cut[j][j]));
  EXPECT_NEAR(log_volume, condition_columns(whole), 1e-9);
}

TEST(Panels, FindTheSameEigenvectors) {
  Matrix overlaps = times(transposed(prepare::eigenvectors(positive_definite())),
                          panels::eigenvectors(positive_definite()));
  for (double& value : overlaps.values) value = std::abs(value);
  EXPECT_THAT(overlaps.values, near(Matrix::identity(size)));
}

TEST(Panels, InvertASmallAndALargeMatrix) {
  for (const int rows : {size, 2500}) {
    Random random(1);
    const Matrix matrix(rows, rows, normal_vector(random, rows * rows));
    const Vector x = normal_vector(random, rows);
    Matrix inverse = matrix;
    invert(inverse);
    EXPECT_THAT(times(inverse, times(matrix, x)), ::testing::Pointwise(::testing::DoubleNear(1e-7), x));
  }
}

TEST(ProgressScope, StopsAFactorisationMidway) {
  int polls = 0;
  Control control;
  control.should_stop = [&] { return ++polls > 1; };
  const Progress progress(control);
  Matrix large = Matrix::identity(3200);
  const ProgressScope stage(progress, "factorising");
  EXPECT_THROW(prepare::factor_cholesky(large), Interrupted);
}

}  // namespace
}  // namespace inandout::testing
