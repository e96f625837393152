#include "host/plan/slack_frame.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "host/diagnostics/trace.hpp"
#include "host/prepare/factorisations.hpp"
#include "inandout/inandout.hpp"
#include "kernels/tables.hpp"
#include "tests/support/laws.hpp"
#include "tests/support/random_facets.hpp"

namespace inandout::testing {
namespace {

Polytope birkhoff(int n) {
  Polytope polytope = box(n * n, 0, infinity);
  for (int line = 0; line < 2 * n; ++line) {
    std::vector<double> row(n * n);
    for (int k = 0; k < n; ++k) row[line < n ? line * n + k : k * n + line - n] = 1;
    polytope.add_equality(row, 1);
  }
  return polytope;
}

std::unique_ptr<SlackFrame> slack_frame_of(const Body& body) {
  return slack_frame(body.prepared().frame, Progress());
}

std::ptrdiff_t crossings(const Frame& frame) {
  return std::ranges::count_if(frame.normals, [](double speed) { return std::abs(speed) > 1e-6; });
}

Samples sample_by_default(const Polytope& polytope, int rows) {
  SampleOptions options;
  options.seed = 1;
  options.device = "cpu";
  return sample(Body(polytope), rows, options);
}

TEST(SlackCoordinates, FindARotatedBox) {
  const SlackFrame slack = *slack_frame_of(Body(KnownBody(30, 60).polytope()));
  EXPECT_TRUE(slack.is_box);
  EXPECT_FALSE(slack_frame_of(Body(KnownBody(30, 31).polytope()))->is_box);
}

TEST(SlackCoordinates, FindTheShortestCyclesOfANetwork) {
  for (const int n : {4, 7, 10})
    EXPECT_EQ(crossings(slack_frame_of(Body(birkhoff(n)))->frame), 4 * (n - 1) * (n - 1));
}

TEST(SlackCoordinates, DescribeTheSameBody) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const int d = 2 + static_cast<int>(random() % 20);
    const KnownBody known(d, d + 1 + static_cast<int>(random() % 40), trial);
    const Frame frame = slack_frame(known.frame(), Progress())->frame;
    // The known body's map back is the identity, so the basis takes the new coordinates to the old.
    const auto axes = prepare::basis_of(frame);
    const std::vector<double> rows = gauge_rows(known.problem());
    const prepare::Matrix speeds = prepare::product(prepare::view(rows.data(), frame.facets(), d), axes);
    for (int i = 0; i < speeds.size(); ++i) ASSERT_NEAR(speeds(i), frame.normals[i], 1e-11);
    EXPECT_NEAR(prepare::Elimination(axes).log_determinant(), frame.log_jacobian, 1e-9);
  }
}

TEST(SlackCoordinates, AreChosenOnlyWhereTheyPay) {
  EXPECT_EQ(sample_by_default(birkhoff(6), 100).report.walk, Walk::coordinate);
  EXPECT_FALSE(slack_frame_of(Body(random_facets(40, 200, 1))));
  // Some of these look promising, until warm-up measures them.
  int given_up = 0;
  for (int d = 8; d < 16; ++d) {
    const Polytope polytope = random_facets(d, 4 * d, 1);
    given_up += static_cast<int>(slack_frame_of(Body(polytope)) &&
                                 sample_by_default(polytope, 100).report.walk == Walk::billiard);
  }
  EXPECT_GT(given_up, 0);
}

// Neighbours on a ring differ by at most 1, so the slowest mode is a long wave that no one facet shows.
TEST(SlackCoordinates, GiveRowsWhoseEveryWaveIsCloseToIndependent) {
  constexpr int d = 48;
  Polytope ring = box(d, -infinity, infinity);
  ring.variables[0].lower = -1;
  ring.variables[0].upper = 1;
  for (int j = 0; j < d; ++j)
    for (const int reach : {1, 2}) {
      std::vector<double> row(d);
      row[j] = 1;
      row[(j + reach) % d] = -1;
      ring.add_inequality(row, 1);
      ring.constraints.back().lower = -1;
    }
  SampleOptions options;
  options.seed = 1;
  options.walk = Walk::coordinate;
  const Samples samples = sample(Body(ring), 1 << 14, options);
  Trace waves{samples.report.chains, d / 2, {}};
  for (std::size_t row = 0; row < samples.values.size(); row += d)
    for (int k = 1; k <= d / 2; ++k) {
      double sum = 0;
      for (int j = 0; j < d; ++j) sum += samples.values[row + j] * std::cos(2 * std::numbers::pi * k * j / d);
      waves.values.push_back(static_cast<float>(sum));
    }
  EXPECT_LT(Autocorrelations(waves, 10).longest_time(), 2.2);
}

TEST(SlackCoordinates, KeepEqualitiesAndKnownMeans) {
  constexpr int n = 8;
  constexpr int rows = 20000;
  const Samples samples = sample_by_default(birkhoff(n), rows);
  std::vector<double> means(n * n);
  for (std::size_t i = 0; i < samples.values.size(); ++i) means[i % means.size()] += samples.values[i] / rows;
  for (const double mean : means) EXPECT_NEAR(mean, 1.0 / n, 4.5 / n * std::sqrt(2.0 / rows));
  for (auto line = samples.values.begin(); line != samples.values.end(); line += n)
    ASSERT_NEAR(std::reduce(line, line + n), 1, 1e-12);
}

}  // namespace
}  // namespace inandout::testing
