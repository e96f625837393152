// Reported errors against real ones, over many seeds, on the laws whose weights have the heaviest tails.
#include <gtest/gtest.h>

#include "inandout/inandout.hpp"
#include "kernels/parallel.hpp"
#include "tests/support/seeded.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

void expect_calibrated(const Body& body, VolumeOptions options, double exact, int runs) {
  std::vector<VolumeEstimate> estimates(runs);
  options.control.threads = 1;
  parallel_for(runs, [&](std::size_t run) {
    VolumeOptions own = options;
    own.seed = run;
    estimates[run] = volume(body, own);
  });
  double bias = 0;
  double squares = 0;
  double covered = 0;
  for (const VolumeEstimate& estimate : estimates) {
    const double score = (estimate.log_volume - exact) / estimate.standard_error;
    bias += score / runs;
    squares += score * score / runs;
    covered += estimate.interval_low < exact && exact < estimate.interval_high ? 1.0 / runs : 0;
  }
  // A logarithm, and an error that rises with the estimate, leave a bias of about minus the error itself.
  const double noise = 3.5 / std::sqrt(runs);
  EXPECT_NEAR(bias, -options.error / 2, noise);
  EXPECT_NEAR(std::sqrt(squares), 1, 0.02 + 0.75 * noise);
  EXPECT_NEAR(covered, 0.95, 0.005 + 0.22 * noise);
}

VolumeOptions loose(Schedule schedule, Walk walk = Walk::automatic) {
  auto options = seeded<VolumeOptions>();
  options.error = 0.1;
  options.schedule = schedule;
  options.walk = walk;
  return options;
}

TEST(Calibration, HoldsForEachWalkOnFacets) {
  const KnownBody known(8, 10);
  for (const Walk walk : {Walk::billiard, Walk::coordinate}) {
    auto options = seeded<VolumeOptions>();
    options.walk = walk;
    expect_calibrated(Body(known.polytope()), options, known.log_volume(), 500);
  }
}

TEST(Calibration, HoldsForBallsInSharpCorners) {
  expect_calibrated(Body(simplex(24)), loose(Schedule::balls), -std::lgamma(25), 500);
}

// The first variable is the largest. It is rarely small, but then all the others are too.
TEST(Calibration, HoldsForTheExponentialScheduleOnACone) {
  constexpr int d = 40;
  Polytope cone = box(d, 0, 1);
  for (int j = 1; j < d; ++j) {
    std::vector<double> row(d);
    row[0] = -1;
    row[j] = 1;
    cone.add_inequality(row, 0);
  }
  expect_calibrated(Body(cone), loose(Schedule::exponential), -std::log(d), 500);
}

TEST(Calibration, HoldsForExponentialTails) {
  for (const Walk walk : {Walk::billiard, Walk::in_and_out}) {
    VolumeOptions options = loose(Schedule::gaussian, walk);
    options.target = Exponential{std::vector<double>(4, 1)};
    expect_calibrated(Body(box(4, 0, infinity)), options, 0, 2000);
  }
}

TEST(Calibration, AProbabilityIsNeverAboveOne) {
  const Body wide(box(2, -6, 6));
  for (int seed = 0; seed < 50; ++seed) {
    auto options = seeded<VolumeOptions>(seed);
    options.target = Gaussian{};
    const VolumeEstimate estimate = volume(wide, options);
    EXPECT_LE(std::max(estimate.log_volume, estimate.interval_high), 0);
    EXPECT_LT(estimate.interval_low, estimate.log_volume);
    EXPECT_GT(estimate.log_volume, -4 * estimate.standard_error);
  }
}

}  // namespace
}  // namespace inandout::testing
