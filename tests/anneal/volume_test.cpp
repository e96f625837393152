#include <gmock/gmock.h>

#include <random>

#include "inandout/inandout.hpp"
#include "tests/support/laws.hpp"
#include "tests/support/seeded.hpp"

namespace inandout::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

VolumeOptions seeded(std::uint64_t seed, double error = 0.05) {
  auto options = testing::seeded<VolumeOptions>(seed);
  options.error = error;
  return options;
}

void expect_volume(const Polytope& polytope, const VolumeOptions& options, double exact) {
  const VolumeEstimate estimate = volume(Body(polytope), options);
  EXPECT_LE(estimate.standard_error, options.error);
  EXPECT_NEAR(estimate.log_volume, exact, 4 * estimate.standard_error + 1e-4)
      << name_of(options.schedule) << ", " << name_of(options.walk);
}

TEST(Volume, IsRightOnEveryScheduleAndWalk) {
  for (const auto& [name, schedule] : schedule_names)
    for (const Walk walk : {Walk::billiard, Walk::in_and_out})
      for (const auto& [d, m] : {std::pair{1, 2}, {6, 7}, {7, 20}}) {
        VolumeOptions options = seeded(d, 0.015);
        options.schedule = schedule;
        options.walk = walk;
        const KnownBody body(d, m);
        expect_volume(body.polytope(), options, body.log_volume());
      }
}

TEST(Volume, IsRightByTheCoordinateWalk) {
  VolumeOptions options = seeded(1, 0.015);
  options.walk = Walk::coordinate;
  for (const auto& [d, m] : {std::pair{1, 2}, {6, 7}, {7, 20}, {30, 34}}) {
    const KnownBody body(d, m);
    expect_volume(body.polytope(), options, body.log_volume());
  }
  options.schedule = Schedule::balls;
  EXPECT_THAT([&] { volume(Body(box(2)), options); }, ThrowsMessage<InputError>(HasSubstr("balls")));
}

TEST(Volume, FollowsAnyAffineMap) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int trial = 0; trial < 20; ++trial) {
    // A triangular shear of a box, with widths over several decades.
    const int d = 1 + trial % 7;
    Polytope polytope(d);
    double exact = 0;
    for (int i = 0; i < d; ++i) {
      std::vector<double> row(d);
      for (int j = 0; j < i; ++j) row[j] = uniform(random);
      row[i] = std::pow(10, uniform(random));
      const double width = std::pow(10, 2 * uniform(random));
      polytope.add_inequality(row, 5 + width);
      polytope.constraints.back().lower = 5;
      exact += std::log(width / row[i]);
    }
    expect_volume(polytope, seeded(trial), exact);
  }
}

TEST(Volume, IsEuclideanWithinTheHull) {
  Polytope simplex = box(5, 0, infinity);
  simplex.add_equality(std::vector<double>(5, 1), 1);
  expect_volume(simplex, seeded(1, 0.01), std::log(std::sqrt(5.0) / 24));
}

TEST(Volume, PassesTheRangeOfADouble) { expect_volume(box(30, 0, 1e-15), seeded(1), 30 * std::log(1e-15)); }

TEST(Volume, GivesAGaussianProbabilityFarInTheTail) {
  for (const Walk walk : {Walk::billiard, Walk::in_and_out}) {
    VolumeOptions options = seeded(2, 0.02);
    options.walk = walk;
    options.target = Gaussian{{-12, -3, 0, 1}, 1, {}};
    expect_volume(box(4, 0, infinity), options,
                  std::log(normal_cdf(-12) * normal_cdf(-3) * 0.5 * normal_cdf(1)));
  }
}

TEST(Volume, GivesACorrelatedOrthantProbability) {
  VolumeOptions options = seeded(3, 0.01);
  // With all correlations one half, it is 1 / (d + 1).
  Gaussian gaussian{{}, 1, std::vector<double>(36, 0.5)};
  for (int j = 0; j < 6; ++j) gaussian.covariance[7 * j] = 1;
  options.target = gaussian;
  expect_volume(box(6, 0, infinity), options, -std::log(7.0));
  expect_volume(Polytope(6), options, 0);
}

TEST(Volume, IntegratesAnExponential) {
  VolumeOptions options = seeded(4, 0.02);
  options.target = Exponential{{200, -3, 0.5}};
  expect_volume(box(3), options,
                std::log(Tilted{0, 200}.mass() * Tilted{0, -3}.mass() * Tilted{0, 0.5}.mass()));
}

TEST(Volume, OfEmptyPointAndUnboundedBodies) {
  Polytope empty = box(2);
  empty.add_inequality(std::vector{1.0, 1.0}, -3);
  EXPECT_EQ(volume(Body(empty)).log_volume, -infinity);
  EXPECT_EQ(volume(Body(box(2, 1, 1))).log_volume, 0);
  EXPECT_THAT([] { volume(Body(box(2, 0, infinity))); }, ThrowsMessage<InputError>(HasSubstr("unbounded")));
}

TEST(Volume, DoesNotDependOnTheThreadCount) {
  const Body body(KnownBody(9, 12).polytope());
  VolumeOptions options = seeded(5);
  options.control.threads = 1;
  const VolumeEstimate one = volume(body, options);
  options.control.threads = 2;
  EXPECT_EQ(volume(body, options).log_volume, one.log_volume);
  EXPECT_EQ(one.path.back().log_integral, one.log_volume);
}

}  // namespace
}  // namespace inandout::testing
