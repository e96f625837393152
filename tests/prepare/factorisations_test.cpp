#include "host/prepare/factorisations.hpp"

#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

using namespace prepare;

/// Within one panel, at its end, and over several.
constexpr std::array sizes{1, 2, 33, 128, 129, 300};

Matrix random_matrix(int rows, int columns) {
  Random random(1);
  return view(normal_vector(random, rows * columns).data(), rows, columns);
}

double gap(const Matrix& a, const Matrix& b) { return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(); }

TEST(Factorisations, CholeskyAndItsInverse) {
  for (const int n : sizes) {
    const Matrix a = random_matrix(2 * n, n);
    const Matrix lower = cholesky(gram(a)).value_or(Matrix());
    ASSERT_EQ(lower.rows(), n);
    EXPECT_LT(gap(product(lower, lower.transpose()), product(a.transpose(), a)), 1e-9);
    EXPECT_LT(gap(product(lower.transpose(), whitening_axes(lower)), Matrix::Identity(n, n)), 1e-9);
    EXPECT_LT(gap(product(lower, solve_triangle(lower, a.transpose())), a.transpose()), 1e-9);
    for (const double last : {-1.0, infinity, std::nan("")}) {
      Matrix spoilt = gram(a);
      spoilt(n - 1, n - 1) = last;
      EXPECT_FALSE(cholesky(spoilt));
    }
  }
}

TEST(Factorisations, AGramMatrixOfManyRows) {
  const Matrix a = random_matrix(9000, 5);
  EXPECT_LT(gap(gram(a), product(a.transpose(), a).triangularView<Eigen::Lower>()), 1e-9);
}

TEST(Factorisations, EliminationOfATallMatrix) {
  for (const int n : sizes) {
    const Matrix a = random_matrix(n + 50, n);
    const Elimination elimination(a);
    const Matrix lower = elimination.factors.triangularView<Eigen::UnitLower>();
    const Matrix upper = elimination.factors.topRows(n).triangularView<Eigen::Upper>();
    EXPECT_LT(gap(product(lower, upper), a(elimination.order, all)), 1e-9);
    EXPECT_NEAR(ColumnSpace(a).log_volume, Spectrum(gram(a)).values.array().log().sum() / 2, 1e-9);
  }
}

TEST(Factorisations, EigenvectorsWithRisingValues) {
  for (const int n : sizes) {
    const Matrix a = random_matrix(2 * n, n);
    const Spectrum spectrum(gram(a));
    EXPECT_TRUE(std::ranges::is_sorted(span_of(spectrum.values)));
    EXPECT_LT(gap(gram(spectrum.vectors), Matrix::Identity(n, n)), 1e-9);
    EXPECT_LT(gap(gram(spectrum.vectors, spectrum.values), gram(a)), 1e-9);
  }
}

TEST(Factorisations, InvertASmallAndALargeMatrix) {
  for (const int n : {300, 2500}) {
    const Matrix a = random_matrix(n, n);
    const Matrix x = random_matrix(n, 1);
    EXPECT_LT(gap(product(Elimination(a).inverse(), product(a, x)), x), 1e-7);
  }
}

TEST(ProgressScope, StopsAFactorisationMidway) {
  int polls = 0;
  Control control;
  control.should_stop = [&] { return ++polls > 1; };
  const Progress progress(control);
  Matrix large = Matrix::Identity(3200, 3200);
  const ProgressScope stage(progress, "factorising");
  EXPECT_THROW(cholesky(std::move(large)), Interrupted);
}

}  // namespace
}  // namespace inandout::testing
