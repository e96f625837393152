#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/targets/target.hpp"
#include "kernels/archive.hpp"
#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;

/// Shapes the target, and checks what the kernels rely on.
ShapedTarget shaped(const Polytope& polytope, const Target& target) {
  ShapedTarget result = shape_target(Body(polytope).prepared(), target, Progress());
  EXPECT_LT(worst_violation(polytope, result.frame), 1e-9);
  EXPECT_THAT(result.frame.offsets, Each(::testing::Ge(1)));
  EXPECT_THAT(result.precision, Each(AllOf(::testing::Ge(0), ::testing::Le(3.01))));
  EXPECT_THAT(result.slope, Each(DoubleNear(0, 1.0 + result.frame.dimension)));
  return result;
}

auto shaping(const Polytope& polytope, const Target& target) {
  return [=] { shaped(polytope, target); };
}

double log_density_at(const ShapedTarget& target, const Vector& z) {
  double value = target.log_density - dot(target.slope, z);
  for (std::size_t k = 0; k < z.size(); ++k) value -= target.precision[k] * z[k] * z[k] / 2;
  return value;
}

TEST(Targets, AreKnownByTheirNamesAndParameters) {
  const Target gaussian = Gaussian{{1}, 2, {}};
  const Target exponential = Exponential{{1}};
  EXPECT_EQ(name_of(Uniform{}), "uniform");
  EXPECT_EQ(name_of(gaussian), "gaussian");
  EXPECT_EQ(name_of(exponential), "exponential");
  EXPECT_TRUE(is_uniform(Uniform{}) && !is_uniform(gaussian));
  EXPECT_TRUE(is_normalised(gaussian) && !is_normalised(exponential));
  // Stored checkpoints hold checksums of these bytes.
  EXPECT_EQ(bytes_of(Uniform{}), "");
  EXPECT_EQ(bytes_of(gaussian), Archive::of(Vector{1}, 2.0, Vector{}));
  EXPECT_EQ(bytes_of(exponential), Archive::of(Vector{1}));
}

TEST(ShapeTarget, UniformNeedsABoundedBody) {
  expect_same_frame(shaped(simplex(3), Uniform{}).frame, Body(simplex(3)).prepared().frame);
  EXPECT_THAT(shaping(orthant(1), Uniform{}), refuses("unbounded", "x1"));
  EXPECT_THAT(shaping(box({1}, {0}), Gaussian{}), refuses("empty", "x1"));
}

TEST(ShapeTarget, ACorrelatedGaussianKeepsItsDensity) {
  Random random(1);
  constexpr int d = 6;
  // Each row is an axis of the Gaussian.
  const Vector axes = rotation(random, d);
  const Vector variances{1e-10, 1e-4, 0.01, 1, 4, 100};
  Gaussian gaussian{Vector(d, 0.2), 1, Vector(d * d)};
  for (int k = 0; k < d; ++k)
    for (int i = 0; i < d; ++i)
      for (int j = 0; j < d; ++j)
        gaussian.covariance[i * d + j] += variances[k] * axes[k * d + i] * axes[k * d + j];
  for (const Polytope& polytope : {cube(d), orthant(d), Polytope(d)}) {
    const ShapedTarget target = shaped(polytope, gaussian);
    const Vector z = normal_vector(random, d);
    Vector x = point_at(target.frame, z);
    for (int j = 0; j < d; ++j) x[j] -= gaussian.mean[j];
    double expected = 0;
    for (int k = 0; k < d; ++k)
      expected -= (std::pow(dot(std::span(axes).subspan(k * d, d), x), 2) / variances[k] +
                   std::log(2 * std::numbers::pi * variances[k])) /
                  2;
    EXPECT_NEAR(log_density_at(target, z), expected, 1e-2);
  }
}

TEST(ShapeTarget, AGaussianIsNormalisedOnTheHull) {
  const ShapedTarget target = shaped(simplex(3), Gaussian{{5, 5, 5}, 0.1, {}});
  const Vector z{0.3, -0.7};
  Vector x = point_at(target.frame, z);
  for (double& value : x) value -= 1.0 / 3;
  EXPECT_NEAR(log_density_at(target, z), -dot(x, x) / 0.02 - std::log(0.02 * std::numbers::pi), 1e-9);
}

TEST(ShapeTarget, AFreeGaussianHasPrecisionThree) {
  const ShapedTarget target = shaped(Polytope(3), Gaussian{{1e6, -3, 0}, 1e-3, {}});
  EXPECT_THAT(target.precision, Each(DoubleNear(3, 1e-6)));
  EXPECT_THAT(target.slope, Each(DoubleNear(0, 1e-2)));
}

// At a distance D from the mean, the law is nearly exponential, of mean sigma^2 / D.
TEST(ShapeTarget, AMeanFarOutsideLeavesAThinLayer) {
  for (const double distance : {10.0, 1e3, 1e7}) {
    const ShapedTarget target = shaped(cube(3), Gaussian{{1 + distance, 0, 0}, 0.1, {}});
    EXPECT_NEAR((1 - target.frame.shift[0]) * distance / 0.01, 1, 0.1);
    EXPECT_EQ(std::ranges::count(target.frame.basis, 0), 6);
  }
}

TEST(ShapeTarget, ANarrowTargetInACornerStaysFeasible) {
  Polytope cone = box(Vector(3, 0), Vector(3, 1000));
  cone.add_equality(Vector{1, 3, -7}, 0);
  EXPECT_LT(shaped(cone, Gaussian{{}, 1e-9, {}}).frame.shift[0], 1e-8);
  EXPECT_LT(shaped(cone, Exponential{Vector(3, 1e9)}).frame.shift[0], 1e-8);
}

TEST(ShapeTarget, AnExponentialKeepsItsDensity) {
  const Vector slope{0.01, 1, 500};
  const ShapedTarget target = shaped(orthant(3), Exponential{slope});
  for (int j = 0; j < 3; ++j) EXPECT_NEAR(target.frame.shift[j] * slope[j], 1, 0.05);
  const Vector z{0.3, -0.7, 2};
  EXPECT_NEAR(log_density_at(target, z), -dot(slope, point_at(target.frame, z)), 1e-12);
  // The integral over the orthant is the product of 1 / slope, and each facet is at 1 / slope from the
  // centre.
  EXPECT_NEAR(target.frame.log_jacobian, -std::log(5), 0.05);
}

TEST(ShapeTarget, AnExponentialNeedsAFiniteIntegral) {
  EXPECT_THAT(shaping(orthant(2), Exponential{{1, 0}}), refuses("integral", "x2"));
  EXPECT_THAT(shaping(orthant(2), Exponential{{-1, 1}}), refuses("integral", "x1"));
  EXPECT_THAT(shaping(Polytope(1), Exponential{{1}}), refuses("integral", "x1"));
  EXPECT_EQ(shaped(box({0, 0}, {infinity, 1}), Exponential{{1, 0}}).frame.facets(), 3);
}

TEST(ShapeTarget, APointHasNothingToShape) {
  EXPECT_EQ(shaped(box({2}, {2}), Gaussian{}).frame.shift, Vector{2});
  EXPECT_EQ(shaped(box({2}, {2}), Exponential{{3}}).log_density, -6);
}

TEST(ShapeTarget, RandomTargetsOnRandomBodiesAreWellScaled) {
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int d = 2 + seed % 9;
    const Polytope polytope = random_polytope(random, d, 1 + seed % 40, 3);
    Vector far = normal_vector(random, d);
    const double size = std::pow(10, uniform(random, -2, 3));
    for (double& value : far) value *= size;
    EXPECT_NO_THROW(shaped(polytope, Gaussian{far, std::pow(10, uniform(random, -3, 3)), {}}));
    if (Body(polytope).status() != Status::bounded) continue;
    EXPECT_NO_THROW(shaped(polytope, Exponential{far}));
  }
}

TEST(ShapeTarget, MalformedTargetsAreRefused) {
  const Polytope square = cube(2);
  EXPECT_THAT(shaping(square, Gaussian{{1}, 1, {}}), refuses("mean", "need 2"));
  EXPECT_THAT(shaping(square, Gaussian{{1, NAN}, 1, {}}), refuses("entry 2", "mean"));
  EXPECT_THAT(shaping(square, Gaussian{{}, 0, {}}), refuses("sigma", "positive"));
  EXPECT_THAT(shaping(square, Gaussian{{}, 1, {1, 0, 1}}), refuses("covariance", "need 4"));
  EXPECT_THAT(shaping(square, Gaussian{{}, 1, {1, 0.5, 0, 1}}), refuses("covariance", "symmetric"));
  EXPECT_THAT(shaping(square, Gaussian{{}, 1, {1, 2, 2, 1}}), refuses("covariance", "positive definite"));
  EXPECT_THAT(shaping(square, Exponential{}), refuses("slope", "need 2"));
}

}  // namespace
}  // namespace inandout::testing
