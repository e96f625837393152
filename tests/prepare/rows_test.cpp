#include "host/prepare/rows.hpp"

#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

using prepare::Rows;

auto near(const Vector& values) { return ::testing::Pointwise(::testing::DoubleNear(1e-10), values); }

/// Empty, short and full rows, in more than one block.
class MixedRows : public ::testing::Test {
 protected:
  MixedRows() {
    for (int i = 0; i < m; ++i)
      for (int k = 0; k < std::array{0, 2, 4 * d, 5}[i % 4]; ++k)
        plain[i][random() % d] = uniform(random, -1, 1);
    rows = Rows(plain);
  }

  static constexpr int m = 1300;
  static constexpr int d = 260;
  Random random{1};
  Matrix plain{m, d};
  Rows rows;
};

TEST_F(MixedRows, KeepTheirValuesInLessRoom) {
  EXPECT_EQ(rows.dense().values, plain.values);
  EXPECT_LT(rows.entries(), 0.3 * m * d);
  const std::vector<int> chosen{0, 1, 6, 7, 10, m - 2};
  EXPECT_EQ(rows.select(chosen).dense().values, select(plain, chosen).values);
}

TEST_F(MixedRows, MultiplyAsAPlainMatrixDoes) {
  const Vector x = normal_vector(random, d);
  const Vector y = normal_vector(random, m);
  const Matrix b(d, 3, normal_vector(random, 3 * d));
  EXPECT_THAT(rows.times(x), near(times(plain, x)));
  EXPECT_THAT(rows.transposed_times(y), near(transposed_times(plain, y)));
  EXPECT_THAT(rows.times(b).values, near(times(plain, b).values));
}

// Whitened by their own Gram matrix, the rows' weighted squares are leverages, which sum to the dimension.
TEST_F(MixedRows, AreWhitenedByTheirGramMatrix) {
  Vector weights(m);
  for (double& weight : weights) weight = uniform(random, 1, 2);
  Matrix triangle(d, d);
  rows.add_gram(triangle, weights);
  ASSERT_TRUE(factor_cholesky(triangle));
  invert_triangle(triangle);
  apply_triangle(plain, triangle);
  EXPECT_THAT(rows.after(triangle).values, near(plain.values));
  const Vector lengths = rows.lengths_after(triangle);
  EXPECT_THAT(Rows(plain).lengths(), near(lengths));
  double leverage = 0;
  for (int i = 0; i < m; ++i) leverage += weights[i] * lengths[i] * lengths[i];
  EXPECT_NEAR(leverage, d, 1e-9);
}

}  // namespace
}  // namespace inandout::testing
