// The kernels that take the points of a walk: weights, and the map back to rows.
#include <algorithm>
#include <set>

#include "tests/kernels/bodies.hpp"
#include "tests/kernels/device.hpp"

namespace inandout::testing {
namespace {

using enum Walk;

TEST_F(OnDevice, WeighsAsTheHostDoes) {
  const KnownBody body(37, 74);
  constexpr int chains = 75;
  for (const Transition& step :
       {Transition{Schedule::gaussian, 2, 1.5}, {Schedule::balls, 3.6, 3.7}, {Schedule::exponential, 9, 8}}) {
    std::vector<float> points = body.exact_points(chains, 1);
    const auto batch = make_test_batch(body.problem(), {descriptor_of(billiard), chains, {}, {}});
    batch->place(points);
    batch->weigh(step);
    double sum = 0;
    double squares = 0;
    for (float* point = points.data(); point != points.data() + points.size(); point += 37) {
      const double weight =
          std::exp(reweigh(step, point, 37, gauge_of(body.frame(), std::vector<double>(point, point + 37))));
      sum += weight;
      squares += weight * weight;
    }
    EXPECT_NEAR(batch->weights().log_mean(), std::log(sum / chains), 1e-4);
    EXPECT_NEAR(batch->weights().effective_count(), sum * sum / squares, 1e-2);
    EXPECT_TRUE(std::ranges::equal(batch->read(chains), points,
                                   [](float a, float b) { return std::abs(a - b) < 1e-4; }));
    batch->place(points);
    EXPECT_EQ(batch->weights().log_mean(), 0);
  }
}

TEST_F(OnDevice, WeighsMoreChainsThanOneBlockSums) {
  constexpr int chains = 20'001;
  std::vector<double> log_weights;
  for (int chain = 1; chain <= chains; ++chain) log_weights.push_back(900 + std::log(chain));
  const auto batch = make_test_batch(KnownBody(1, 2).problem(), {descriptor_of(in_and_out), chains, {}, {}});
  batch->set_log_weights(log_weights);
  EXPECT_NEAR(batch->weights().log_mean(), 900 + std::log((chains + 1) / 2.0), 1e-9);
}

TEST_F(OnDevice, MapsBackAndMirrorsAPointThatRoundingLeftOutside) {
  const TiltedCube cube(2, false, {});
  const std::vector<double> basis{2, 0, 0, 0, 1, -3};
  const std::vector<double> shift{10, 5, 0};
  const std::vector<double> lower(3, -infinity);
  const std::vector<double> upper{infinity, infinity, 0.25};
  Problem problem = cube.problem();
  problem.basis = basis;
  problem.shift = shift;
  problem.lower = lower;
  problem.upper = upper;
  const auto batch = make_test_batch(problem, {descriptor_of(in_and_out), 2, {}, {}});
  batch->place(std::vector<float>{0.5F, 0.25F, 1.000001F, 0});
  const std::span<const double> rows = draw_rows(*batch, 1, 0);
  EXPECT_NEAR(rows[0], 11, 2 * dither_reach);
  EXPECT_EQ(rows[1], 5);
  EXPECT_NEAR(rows[2], -0.25, 4 * dither_reach);
  EXPECT_LT(rows[3], 12);
  EXPECT_GT(rows[3], 12 - 1e-5);
  EXPECT_EQ(rows[5], 0.25);
}

TEST_F(OnDevice, DithersEvenlyOverTheGapsBetweenFloats) {
  const KnownBody body(2, 400);
  constexpr int chains = 100;
  const auto batch = make_test_batch(body.problem(), {descriptor_of(ball), chains, {1}, {}});
  const std::vector<float> point{0.5F, -0.25F};
  batch->place(point);
  // Steps this long all miss, so the points stay and only the stream moves on.
  batch->set_parameters({1e6F, 1});
  const std::span<const double> rows = draw_rows(*batch, 20, 1);
  std::vector<double> shares;
  for (std::size_t i = 0; i < rows.size(); ++i)
    shares.push_back(((rows[i] - point[i % 2]) / dither_reach + 1) / 2);
  EXPECT_LT(uniform_score(shares), max_law_score);
  EXPECT_EQ(std::set(shares.begin(), shares.end()).size(), shares.size());
}

}  // namespace
}  // namespace inandout::testing
