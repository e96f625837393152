#include "host/prepare/hybrid_matrix.hpp"

#include "host/prepare/factorisations.hpp"
#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

using prepare::HybridMatrix, prepare::Matrix, prepare::to_vector, prepare::view;

template <class Dense>
auto near(const Dense& expected) {
  return ::testing::Pointwise(::testing::DoubleNear(1e-10), to_vector(expected));
}

/// Empty, short and full rows, in more than one block.
class MixedRows : public ::testing::Test {
 protected:
  MixedRows() {
    for (int i = 0; i < m; ++i)
      for (int k = 0; k < std::array{0, 2, 4 * d, 5}[i % 4]; ++k)
        plain(i, random() % d) = uniform(random, -1, 1);
    rows = HybridMatrix(plain);
  }

  static constexpr int m = 1300;
  static constexpr int d = 260;
  Random random{1};
  Matrix plain = Matrix::Zero(m, d);
  HybridMatrix rows;
};

TEST_F(MixedRows, KeepTheirValuesInLessRoom) {
  EXPECT_TRUE(rows.to_dense() == plain);
  EXPECT_LT(rows.entries(), 0.3 * m * d);
  const std::vector<int> chosen{0, 1, 6, 7, 10, m - 2};
  rows.keep_rows(chosen);
  EXPECT_TRUE(rows.to_dense() == plain(chosen, prepare::all));
}

TEST_F(MixedRows, AddUpTermsInAnyOrder) {
  const HybridMatrix halves(m, d, [&](int i) {
    std::vector<Term> terms;
    for (int j = 2 * d - 1; j >= 0; --j)
      if (plain(i, j % d) != 0) terms.push_back({j % d, plain(i, j % d) / 2});
    return terms;
  });
  EXPECT_TRUE(halves.to_dense() == plain);
}

TEST_F(MixedRows, MultiplyAsAPlainMatrixDoes) {
  const Eigen::VectorXd x = view(normal_vector(random, d));
  const Eigen::VectorXd y = view(normal_vector(random, m));
  const Matrix b = view(normal_vector(random, 3 * d).data(), d, 3);
  EXPECT_THAT(to_vector(rows * x), near(plain * x));
  EXPECT_THAT(to_vector(rows.transposed_times(y)), near(plain.transpose() * y));
  EXPECT_THAT(to_vector(rows.times(b)), near(Matrix(plain * b)));
}

// Whitened by their own Gram matrix, the rows' weighted squares are leverages, which sum to the dimension.
TEST_F(MixedRows, AreWhitenedByTheirGramMatrix) {
  Eigen::VectorXd weights(m);
  for (double& weight : weights) weight = uniform(random, 1, 2);
  const Matrix axes = prepare::whitening_axes(prepare::cholesky(rows.gram(weights)).value_or(Matrix()));
  ASSERT_EQ(axes.rows(), d);
  const Matrix whitened = plain * axes;
  EXPECT_THAT(to_vector(rows.times_triangle(axes)), near(whitened));
  const Eigen::VectorXd norms = rows.row_norms_after(axes);
  EXPECT_THAT(to_vector(HybridMatrix(whitened).row_norms()), near(norms));
  EXPECT_NEAR(weights.dot(norms.cwiseAbs2()), d, 1e-9);
}

}  // namespace
}  // namespace inandout::testing
