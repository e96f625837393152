#include <gmock/gmock.h>

#include <random>
#include <set>

#include "host/plan/aligned_frame.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/laws.hpp"
#include "tests/support/seeded.hpp"

namespace inandout::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The promise for default settings.
constexpr double rows_per_sample = 2;

SampleOptions seeded(Walk walk, std::uint64_t seed = 1) {
  auto options = testing::seeded<SampleOptions>(seed);
  options.walk = walk;
  return options;
}

double score_of(const KnownBody& body, const std::vector<double>& rows) {
  return body.law_score(std::vector<float>(rows.begin(), rows.end())) / std::sqrt(rows_per_sample);
}

struct CollectingSink final : Sink {
  std::vector<double> values;
  std::size_t largest_block = 0;
  bool finished = false;

  void start(std::span<const std::string> /*names*/) override {}
  void write(std::span<const double> rows) override {
    values.insert(values.end(), rows.begin(), rows.end());
    largest_block = std::max(largest_block, rows.size());
  }
  void finish() override { finished = true; }
};

TEST(Sampler, EveryWalkFollowsTheUniformLaw) {
  for (const auto& [name, walk] : walk_names)
    for (const auto& [d, m] : {std::pair{1, 2}, {5, 6}, {6, 21}}) {
      const KnownBody body(d, m);
      const Samples samples = sample(Body(body.polytope()), 30000, seeded(walk));
      EXPECT_LT(score_of(body, samples.values), max_law_score) << name << d;
      EXPECT_GT(samples.report.ess, 30000 / rows_per_sample) << name << d;
      EXPECT_LT(samples.report.rhat, 1.02) << name << d;
    }
}

TEST(Sampler, AlignsAProductWithItsFactors) {
  const KnownBody body(30, 36);
  const Frame frame = aligned_frame(body.frame(), Progress());
  EXPECT_NEAR(frame.log_jacobian, body.frame().log_jacobian, 1e-9);
  // Six 5-simplices, each a triangle and one full row.
  EXPECT_EQ(std::ranges::count_if(frame.normals, [](double entry) { return std::abs(entry) > 1e-9; }),
            6 * 20);
  const Samples samples = sample(Body(body.polytope()), 3000, seeded(Walk::in_and_out));
  EXPECT_LT(score_of(body, samples.values), max_law_score);
}

// With one row a chain, any bias left from the start shows in full.
TEST(Sampler, FirstRowsAreAlreadyConverged) {
  const KnownBody body(12, 13);
  for (const Walk walk : {Walk::in_and_out, Walk::billiard, Walk::coordinate}) {
    SampleOptions options = seeded(walk);
    options.chains = 4000;
    const Samples samples = sample(Body(body.polytope()), 4000, options);
    EXPECT_LT(score_of(body, samples.values) * std::sqrt(rows_per_sample), max_law_score) << name_of(walk);
    EXPECT_LT(samples.report.rhat, 1.02);
  }
}

TEST(Sampler, RandomSizesAndSettingsGiveTheRowsAskedFor) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const int d = 1 + static_cast<int>(random() % 6);
    const KnownBody body(d, d + 1 + static_cast<int>(d == 1 ? 0 : random() % 12), trial);
    SampleOptions options = seeded(walk_names[random() % walk_names.size()].second, trial);
    options.chains = static_cast<int>(random() % 3 == 0 ? 0 : 1 + random() % 70);
    const auto rows = static_cast<std::int64_t>(1 + random() % 700);
    const Samples samples = sample(Body(body.polytope()), rows, options);
    ASSERT_EQ(samples.values.size(), static_cast<std::size_t>(rows * d));
    EXPECT_LT(score_of(body, samples.values), max_law_score) << trial;
    EXPECT_GT(samples.report.ess, 0);
    EXPECT_TRUE(std::isfinite(samples.report.rhat));
  }
}

void expect_marginals(const Polytope& polytope, const Target& target, const std::vector<Tilted>& laws) {
  for (const Walk walk : {Walk::in_and_out, Walk::automatic}) {
    SampleOptions options = seeded(walk);
    options.target = target;
    EXPECT_LT(marginal_score(sample(Body(polytope), 30000, options).values, laws, rows_per_sample),
              max_law_score)
        << name_of(walk);
  }
}

TEST(Targets, GaussianWithItsMeanFarOutside) {
  expect_marginals(box(3), Gaussian{{-8, 0.5, 0}, 0.5, {}}, {{4, 32}, {4, -2}, {4, 0}});
}

TEST(Targets, GaussianOnAnOrthant) {
  expect_marginals(box(2, 0, infinity), Gaussian{{-1, 2}, 1, {}},
                   {{1, 1, 0, infinity}, {1, -2, 0, infinity}});
}

TEST(Targets, NearlySingularGaussian) {
  expect_marginals(box(3), Gaussian{{}, 1, {1e-12, 0, 0, 0, 1, 0, 0, 0, 1e6}},
                   {{1e12, 0}, {1, 0}, {1e-6, 0}});
}

TEST(Targets, GaussianOnAnEquality) {
  Polytope diagonal = box(2);
  diagonal.add_equality(std::vector{1.0, -1.0}, 0);
  expect_marginals(diagonal, Gaussian{{1, 0}, 1, {}}, {{2, -1}, {2, -1}});
}

TEST(Targets, Exponential) {
  expect_marginals(box(3), Exponential{{50, -2, 0}}, {{0, 50}, {0, -2}, {}});
  expect_marginals(box(2, 0, infinity), Exponential{{1e-3, 4}},
                   {{0, 1e-3, 0, infinity}, {0, 4, 0, infinity}});
}

TEST(Targets, OtherWalksAreRefusedByName) {
  SampleOptions options = seeded(Walk::hit_and_run);
  options.target = Gaussian{};
  EXPECT_THAT([&] { sample(Body(box(2)), 1, options); }, ThrowsMessage<InputError>(HasSubstr("hit-and-run")));
}

TEST(Sampler, ASeedFixesTheRowsWhateverTheThreads) {
  const Body body(KnownBody(5, 9).polytope());
  for (const auto& [name, walk] : walk_names) {
    SampleOptions options = seeded(walk);
    options.control.threads = 1;
    const std::vector<double> one = sample(body, 501, options).values;
    options.control.threads = 2;
    EXPECT_EQ(sample(body, 501, options).values, one) << name;
    EXPECT_NE(sample(body, 501, seeded(walk, 2)).values, one) << name;
  }
}

TEST(Sampler, LaterBatchesRepeatNothing) {
  Sampler sampler(Body(KnownBody(4, 8).polytope()), seeded(Walk::billiard), 100);
  CollectingSink sink;
  for (int batch = 0; batch < 3; ++batch) sampler.draw(100, sink);
  EXPECT_EQ(std::set(sink.values.begin(), sink.values.end()).size(), 1200U);
}

TEST(Sampler, FillsTheGapsBetweenFloats) {
  const Body oracle = oracle_body([](Point x) { return x[0] >= 0 && x[0] <= 1; }, {{0.5}, 0.5, 0.5});
  for (const Body& body : {Body(box(1, 0, 1)), oracle}) {
    std::vector<double> rows = sample(body, 300'000, seeded(Walk::automatic)).values;
    std::ranges::sort(rows);
    EXPECT_GT(rows.front(), 0);
    EXPECT_LT(rows.back(), 1);
    // In-and-Out may stay where it is, but even then the digits that the walk cannot resolve are drawn again.
    EXPECT_LT(rows.end() - std::unique(rows.begin(), rows.end()), 2);
  }
}

TEST(Sampler, DrawsUntilTheEssIsReached) {
  SampleOptions options = seeded(Walk::in_and_out);
  options.thin = 2;
  CollectingSink sink;
  const SampleReport report = Sampler(Body(box(4)), options, 1500).draw(0, sink, 1500);
  EXPECT_GE(report.ess, 1500);

  // The rows' own ESS, from all of them.
  double least = infinity;
  for (std::size_t j = 0; j < 4; ++j) {
    Series series{report.chains, static_cast<int>(report.rows / report.chains), {}};
    for (std::int64_t chain = 0; chain < report.chains; ++chain)
      for (std::int64_t row = chain; row < report.rows; row += report.chains)
        series.values.push_back(sink.values[4 * row + j]);
    least = std::min(least, rank_diagnostics(series).ess);
  }
  EXPECT_NEAR(least / report.ess, 1, 0.3);
  EXPECT_LT(least, 0.3 * static_cast<double>(report.rows));
}

TEST(Sampler, StreamsInBlocksOfBoundedSize) {
  CollectingSink sink;
  Sampler(Body(box(2)), seeded(Walk::automatic), 1'000'000).draw(1'000'000, sink);
  EXPECT_EQ(sink.values.size(), 2'000'000U);
  EXPECT_LE(sink.largest_block, 1U << 18);
}

TEST(Sampler, RefusesChainsThatDoNotMix) {
  for (const double step_size : {1e-12, 1e4}) {
    SampleOptions options = seeded(Walk::in_and_out);
    options.step_size = step_size;
    EXPECT_THROW(sample(Body(box(8)), 10, options), NotConverged) << step_size;
  }
}

TEST(Sampler, StopsWhenAsked) {
  bool stop = false;
  SampleOptions options = seeded(Walk::billiard);
  options.control.should_stop = [&] { return stop; };
  Sampler sampler(Body(box(3)), options, 100);
  stop = true;
  CollectingSink sink;
  EXPECT_THROW(sampler.draw(100, sink), Interrupted);
  EXPECT_FALSE(sink.finished);
}

TEST(Sampler, RepeatsASinglePoint) {
  EXPECT_EQ(sample(Body(box(2, 3, 3)), 3).values, std::vector<double>(6, 3));
}

}  // namespace
}  // namespace inandout::testing
