#include "host/diagnostics/slow_directions.hpp"

#include <gtest/gtest.h>

#include <complex>

#include "host/diagnostics/judge.hpp"
#include "host/plan/planner.hpp"
#include "host/plan/slack_frame.hpp"
#include "host/prepare/matrix.hpp"
#include "host/run/memory_sink.hpp"
#include "host/sample/row_stream.hpp"
#include "host/sample/warm_up.hpp"
#include "host/sample/window.hpp"
#include "kernels/tables.hpp"
#include "kernels/walks/shared/lines.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

/// Stationary Gaussian chains with independent draws, but for one random plane, in which a draw keeps a share
/// of the last and turns it.
Trace with_slow_plane(int dimension, int chains, int draws, double kept, double turn, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  prepare::Matrix axes(2, dimension);
  for (int k = 0; k < 2; ++k) {
    for (double& entry : axes.row(k)) entry = normal(random);
    if (k == 1) axes.row(1) -= axes.row(0).dot(axes.row(1)) * axes.row(0);
    axes.row(k).normalize();
  }
  std::vector<std::complex<double>> waves(chains);
  Trace trace{chains, dimension, {}};
  for (int draw = 0; draw < draws; ++draw)
    for (std::complex<double>& wave : waves) {
      const double share = draw == 0 ? 0 : kept;
      wave = std::polar(share, turn) * wave +
             std::sqrt(1 - share * share) * std::complex(normal(random), normal(random));
      Eigen::RowVectorXd point(dimension);
      for (double& entry : point) entry = normal(random);
      point += (wave.real() - point.dot(axes.row(0))) * axes.row(0);
      point += (wave.imag() - point.dot(axes.row(1))) * axes.row(1);
      trace.values.insert(trace.values.end(), point.begin(), point.end());
    }
  return trace;
}

TEST(SlowDirections, AreFoundThoughNoVariableShowsThem) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const int d = 80 + static_cast<int>(random() % 120);
    const int chains = trial % 4 == 0 ? 1 : 2 + static_cast<int>(random() % 63);
    const double turn = trial % 2 == 0 ? 0 : std::uniform_real_distribution(0.0, std::numbers::pi)(random);
    const Trace points = with_slow_plane(d, chains, 6000 / chains, 0.95, turn, trial);
    EXPECT_LT(least_ess_share(points), std::min(0.15, judge_rows(points).ess_share / 3)) << trial;
  }
}

TEST(SlowDirections, HaveTheirTrueEss) {
  // An autocorrelation of r leaves a share of (1 - r) / (1 + r).
  EXPECT_NEAR(least_ess_share(with_slow_plane(50, 64, 256, 0.6, 0, 1)), 0.25, 0.04);
}

TEST(SlowDirections, AreNotMadeUpFromNoise) {
  for (const int d : {2, 40, 3000}) EXPECT_GT(least_ess_share(with_slow_plane(d, 64, 32, 0, 0, 1)), 0.7) << d;
}

TEST(SlowDirections, SurviveChainsThatNeverMove) {
  const Trace still{4, 3, std::vector<float>(4 * 3 * 20, 1)};
  EXPECT_EQ(least_ess_share(still), 1);
}

TEST(Window, AddsUpWhatManyVariablesRememberOfTheirStarts) {
  constexpr int d = 2000;
  Trace points = with_slow_plane(d, 64, 32, 0, 0, 1);
  EXPECT_FALSE(remember_their_starts(points));
  // One percent of each variable's variance.
  const std::vector<float> starts = with_slow_plane(d, superchains, 1, 0, 0, 2).values;
  for (std::size_t i = 0; i < points.values.size(); ++i) points.values[i] += 0.1F * starts[i % starts.size()];
  EXPECT_TRUE(remember_their_starts(points));
}

/// The coordinate walk with the fault that the diagnostics must catch: every sweep in the same order.
struct FixedSweeps final : Lines {
  explicit FixedSweeps(const Problem& problem) : Lines(problem) {
    count = problem.dimension;
    list_crossings(problem);
  }

  bool update(const Launch& launch) override {
    first = static_cast<int>(launch.position % count);
    return false;
  }
};

class OnFixedSweeps : public ::testing::Test {
 protected:
  static constexpr int d = 200;
  static constexpr int chains = 64;
  static constexpr int rows = 4096;

  OnFixedSweeps() {
    const std::vector<double> lower(d, 0);
    const std::vector<double> upper(d, 1);
    Problem problem = facets_of(frame());
    problem.basis = frame().basis;
    problem.shift = frame().shift;
    problem.lower = lower;
    problem.upper = upper;
    walk_.on_cpu = [](const Problem& own) {
      return cpu::make_chord_walker(std::make_shared<FixedSweeps>(own));
    };
    batch_ = make_cpu_batch(problem, {&walk_, chains, {1}, {}});
    batch_->advance(d);
  }

  const Frame& frame() const { return slack_->frame; }

  Trace draw(double thin, const RowOrder& order) {
    std::vector<double> values;
    MemorySink sink(values, rows);
    sink.start(body_.polytope().names());
    report_.thin = static_cast<std::int64_t>(thin);
    for (RowStream stream(*batch_, body_.polytope(), frame(), order, sink, report_); stream.next_block();)
      continue;
    return {chains, d, {values.begin(), values.end()}};
  }

  const Body body_{simplex(d)};
  const std::unique_ptr<SlackFrame> slack_ = slack_frame(body_.prepared().frame, Progress());
  WalkDescriptor walk_ = walks::coordinate;
  std::unique_ptr<Batch> batch_;
  SampleReport report_;
};

class OnFixedSweepsInAHurryOrNot : public OnFixedSweeps, public ::testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Each, OnFixedSweepsInAHurryOrNot, ::testing::Bool());

TEST_P(OnFixedSweepsInAHurryOrNot, WarmUpThinsEnough) {
  const Mixing mixing = warm_up(*batch_, frame(), {true, {}, infinity, GetParam()}).value_or(Mixing());
  const Trace waves = long_waves(draw(mixing.steps, {rows, 0, 1, false, 1, mixing.slow_directions}));
  const double share = judge_rows(waves).ess_share;
  EXPECT_GT(share, 0.3);
  EXPECT_LT(report_.ess, 1.5 * share * rows);
  // A wave's weights have the mean square 1 / 2, and a variable the variance 1 / ((d + 1) (d + 2)) beside
  // others.
  EXPECT_NEAR(waves.means(0, waves.draws())[2] / (d / 2.0 / (d + 1) / (d + 2)), 1, 0.15);
}

TEST_F(OnFixedSweeps, WarmUpGivesWayToAnotherWalk) {
  EXPECT_FALSE(warm_up(*batch_, frame(), {true, {}, slack_->affordable_sweeps * d}));
}

TEST_F(OnFixedSweeps, RowsThatWarmUpGotWrongAreRefused) {
  EXPECT_THROW(draw(3 * d, {rows, 0, 1, false, 1}), NotConverged);
}

TEST_F(OnFixedSweeps, TheReportCoversTheSlowestDirection) {
  const Trace points = draw(3 * d, {rows, 0, 1000, false, 1});
  EXPECT_GT(judge_rows(points).ess_share, 0.5);
  EXPECT_LT(report_.ess, 0.05 * rows);
  EXPECT_GT(report_.rhat, max_rhat);
}

}  // namespace
}  // namespace inandout::testing
