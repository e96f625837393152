// Built into the CPU's and the GPU's test programs.
#include <gmock/gmock.h>

#include "host/certify/chains.hpp"
#include "tests/certify/test_device.hpp"
#include "tests/kernels/bodies.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

using certify::Ends;

class CertifiedKernels : public OnDevice {
 protected:
  /// One phase in the cube [-1, 1]^d.
  static Certificate one_phase(int d, double h, double precision, int steps,
                               std::int64_t max_trials = 1 << 30) {
    Certificate plan;
    plan.dimension = d;
    plan.outer_radius = std::sqrt(d);
    plan.step_size = h;
    plan.max_trials = max_trials;
    plan.phases = {{precision, steps}};
    return plan;
  }

  static Ends run(const Certificate& plan, int rows, int ticks = 64, bool on_gpu = test_device() == "cuda",
                  double trials_per_round = 1e7) {
    const TiltedCube cube(plan.dimension, false, {});
    const auto walker = (on_gpu ? make_cuda_certified_walker : make_cpu_certified_walker)(cube.problem());
    certify::Chains chains(*walker, plan, {5, 0, rows, trials_per_round, ticks});
    while (!chains.done()) chains.run_round();
    return chains.ends();
  }
};

// With so long a step, most trials come after a miss.
TEST_F(CertifiedKernels, KeepATruncatedGaussian) {
  for (const int d : {1, 3}) {
    const Ends ends = run(one_phase(d, 0.8, d, 3), 3000 * effort());
    EXPECT_LT(marginal_score(ends.points, std::vector<Tilted>(d, {static_cast<double>(d)})), max_law_score);
  }
}

// The first miss says most about y where the precision is least.
TEST_F(CertifiedKernels, ReachTheUniformLaw) {
  const Ends ends = run(one_phase(1, 0.6, 0, 10, 1 << 16), 4000 * effort());
  EXPECT_LT(marginal_score(ends.points, {Tilted{}}), max_law_score);
}

TEST_F(CertifiedKernels, StayInsideTheTruncatingBall) {
  Certificate plan = one_phase(2, 0.2, 0, 20);
  plan.truncation_radius = 1;
  const Ends ends = run(plan, 300 * effort());
  std::vector<double> areas;
  for (std::size_t i = 0; i < ends.points.size(); i += 2)
    areas.push_back(std::pow(std::hypot(ends.points[i], ends.points[i + 1]), 2));
  EXPECT_LE(std::ranges::max(areas), 1);
  EXPECT_LT(uniform_score(areas), max_law_score);
}

TEST_F(CertifiedKernels, StopAtAQueryBeyondTheOuterRadius) {
  Certificate plan = one_phase(2, 0.2, 0, 20);
  plan.outer_radius = 1.3;
  // The square's corners are 1.088 times as far.
  EXPECT_THAT([&] { run(plan, 300); }, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(
                                           "outer radius is wrong: the oracle accepts a point at 1.0")));
}

TEST_F(CertifiedKernels, FailAfterExactlyNMissesAndRestart) {
  constexpr int limit = 3;
  // With h = 1 and precision 1, y has the density N(y; 0, 2) hit(y) / inside, and trials are N(y / 2, 1 / 2).
  const double inside = 2 * normal_cdf(1) - 1;
  double step_fails = 0;
  for (double y = -10; y < 10; y += 0.01) {
    const double hit =
        normal_cdf((1 - y / 2) * std::numbers::sqrt2) - normal_cdf((-1 - y / 2) * std::numbers::sqrt2);
    step_fails += 0.01 * std::exp(-y * y / 4) / std::sqrt(4 * std::numbers::pi) * hit / inside *
                  std::pow(1 - hit, limit);
  }
  const double succeeds = (1 - std::pow(1 - inside, limit)) * (1 - step_fails);
  const int rows = 5000 * effort();
  EXPECT_NEAR(static_cast<double>(run(one_phase(1, 1, 1, 1, limit), rows).failures) / rows, 1 / succeeds - 1,
              4.5 * std::sqrt((1 - succeeds) / rows) / succeeds);
}

TEST_F(CertifiedKernels, SkipThroughLongStepsToTheSameRows) {
  const Certificate plan = one_phase(5, 2, 0, 2, 1 << 14);
  constexpr int rows = 70;
  constexpr int ticks = 32;
  const Ends searched = run(plan, rows, ticks);
  // Rounds this long leave nothing to search for.
  const Ends alone = run(plan, rows, 1 << 17, false);
  ASSERT_EQ(alone.rounds, 1);
  EXPECT_GT(alone.failures, 0U);
  EXPECT_EQ(searched.failures, alone.failures);
  EXPECT_EQ(searched.queries, alone.queries);
  for (std::size_t i = 0; i < alone.points.size(); ++i)
    ASSERT_NEAR(searched.points[i], alone.points[i], 1e-12);
  EXPECT_LT(searched.rounds * ticks, plan.max_trials / 10);
}

TEST_F(CertifiedKernels, GiveTheSameRowsInLaunchesOfAnySize) {
  const Certificate plan = one_phase(3, 2, 0, 2, 1 << 8);
  const bool on_gpu = test_device() == "cuda";
  const Ends whole = run(plan, 150, 1 << 12);
  for (const double trials_per_round : {10, 500}) {
    const Ends cut = run(plan, 150, 2, on_gpu, trials_per_round);
    EXPECT_EQ(cut.points, whole.points);
    EXPECT_EQ(cut.queries, whole.queries);
  }
}

TEST_F(CertifiedKernels, SampleFromEndToEnd) {
  const KnownBody known(2, 4);
  CertifyOptions options;
  options.device = test_device();
  options.seed = 1;
  const CertifiedSamples samples =
      sample_certified(Body(known.polytope()), effort() == 1 ? 64 : 300 * effort(), options);
  const CertifiedReport& report = samples.report;
  EXPECT_TRUE(report.device.starts_with(test_device()));
  EXPECT_LT(known.law_score(std::vector<float>(samples.values.begin(), samples.values.end())), max_law_score);
  const double queries = static_cast<double>(report.oracle_queries) / static_cast<double>(report.rows);
  EXPECT_GT(queries, report.certificate.iterations);
  EXPECT_LT(queries, report.certificate.expected_queries);
}

}  // namespace
}  // namespace inandout::testing
