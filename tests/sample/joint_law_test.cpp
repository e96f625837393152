// Every walk and target against its joint law, in dimensions where right marginals say little.
#include "host/bench/joint_law.hpp"

#include <gtest/gtest.h>

#include "host/diagnostics/judge.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/seeded.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

constexpr int reference_points = 8192;

Trace trace_of(const Samples& samples) {
  return {samples.report.chains,
          static_cast<int>(samples.values.size() / samples.report.rows),
          {samples.values.begin(), samples.values.end()}};
}

void expect_law(const Polytope& polytope, SampleOptions options, int rows, std::span<const float> exact) {
  options.chains = 32;
  const Samples samples = sample(Body(polytope), rows, options);
  const Trace points = trace_of(samples);
  EXPECT_LT(joint_law_score(points, exact), max_joint_score);
  const double share = std::min(least_ess_share(points), judge_rows(long_waves(points)).ess_share);
  EXPECT_GT(share, 0.3);
  EXPECT_LT(samples.report.ess, 2 * share * rows);
  EXPECT_LE(samples.report.rhat, max_rhat);
}

std::vector<float> independent_points(const std::vector<Tilted>& laws) {
  std::mt19937_64 random(1);
  std::vector<float> points;
  for (std::size_t i = 0; i < reference_points / 2 * laws.size(); ++i)
    points.push_back(
        static_cast<float>(laws[i % laws.size()].quantile(std::generate_canonical<double, 53>(random))));
  return points;
}

TEST(JointLaw, OfTheDefaultOnSimplices) {
  for (const int d : {100, 400})
    expect_law(simplex(d), seeded<SampleOptions>(), 8192, simplex_points(d, reference_points));
}

TEST(JointLaw, OfTheDefaultOnSortedUniforms) {
  constexpr int d = 150;
  Polytope sorted = box(d, 0, 1);
  for (int j = 1; j < d; ++j) {
    std::vector<double> row(d);
    row[j - 1] = 1;
    row[j] = -1;
    sorted.add_inequality(row, 0);
  }
  std::vector<float> exact = simplex_points(d, reference_points);
  for (auto point = exact.begin(); point != exact.end(); point += d)
    std::partial_sum(point, point + d, point);
  expect_law(sorted, seeded<SampleOptions>(), 8192, exact);
}

class JointLawByWalk : public ::testing::TestWithParam<Walk> {
 protected:
  static SampleOptions options() {
    auto options = seeded<SampleOptions>();
    options.walk = GetParam();
    return options;
  }
  static int rows() { return GetParam() == Walk::billiard ? 8192 : 1024; }
};
class JointLawByTarget : public JointLawByWalk {};

const auto walk_name = [](const auto& info) {
  std::string name(name_of(info.param));
  std::ranges::replace(name, '-', '_');
  return name;
};
// The speedy walk would take minutes to mix here. The kernels' tests show that it keeps the joint law.
INSTANTIATE_TEST_SUITE_P(Each, JointLawByWalk,
                         ::testing::Values(Walk::billiard, Walk::hit_and_run, Walk::in_and_out, Walk::ball),
                         walk_name);
INSTANTIATE_TEST_SUITE_P(Each, JointLawByTarget, ::testing::Values(Walk::billiard, Walk::in_and_out),
                         walk_name);

TEST_P(JointLawByWalk, IsUniform) {
  // The walks that diffuse need ten times as long in a simplex as in a product of triangles.
  const KnownBody body(100, GetParam() == Walk::billiard ? 101 : 150);
  expect_law(body.polytope(), options(), rows(), body.exact_points(reference_points, 2));
}

TEST_P(JointLawByTarget, IsGaussian) {
  Gaussian gaussian{{}, 1, std::vector<double>(100 * 100)};
  std::vector<Tilted> laws;
  for (int j = 0; j < 100; ++j) {
    gaussian.mean.push_back(std::sin(j));
    gaussian.covariance[101 * j] = 0.1 + 0.2 * (j % 3);
    laws.push_back({1 / gaussian.covariance[101 * j], -gaussian.mean[j] / gaussian.covariance[101 * j]});
  }
  SampleOptions aimed = options();
  aimed.target = gaussian;
  expect_law(box(100), aimed, rows(), independent_points(laws));
}

TEST_P(JointLawByTarget, IsExponential) {
  Exponential exponential;
  std::vector<Tilted> laws;
  for (int j = 0; j < 100; ++j) laws.push_back({0, exponential.slope.emplace_back(0.1 + std::sin(j))});
  SampleOptions aimed = options();
  aimed.target = exponential;
  expect_law(box(100), aimed, rows(), independent_points(laws));
}

// Each variable's spread changes by half a percent.
TEST(JointLaw, ScoreSeesOneNarrowDirection) {
  constexpr int d = 100;
  const KnownBody body(d, 2 * d);
  const std::vector<float> exact = body.exact_points(reference_points, 1);
  Trace points{64, d, body.exact_points(8192, 2)};
  EXPECT_LT(joint_law_score(points, exact), max_joint_score);
  for (auto point = points.values.begin(); point != points.values.end(); point += d) {
    float along = 0;
    for (int j = 0; j < d; ++j) along += point[j] * static_cast<float>(j % 2 * 2 - 1);
    for (int j = 0; j < d; ++j) point[j] -= 0.3F * along / d * static_cast<float>(j % 2 * 2 - 1);
  }
  EXPECT_GT(joint_law_score(points, exact), max_joint_score);
}

}  // namespace
}  // namespace inandout::testing
