#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "host/run/rows.hpp"
#include "host/sample/monitor.hpp"
#include "host/sample/window.hpp"
#include "inandout/error.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

/// Skewed autoregressive chains, from a generator that is easy to repeat in Python.
Series reference_series(int chains, int draws, double correlation, double gap) {
  Series series{chains, draws, {}};
  std::uint64_t state = 12345;
  for (int chain = 0; chain < chains; ++chain) {
    double x = 0;
    for (int draw = 0; draw < draws; ++draw) {
      state = state * 6364136223846793005 + 1442695040888963407;
      x = correlation * x + (static_cast<double>(state >> 40) * 0x1p-24 - 0.5);
      series.values.push_back(std::exp(x) + gap * chain);
    }
  }
  return series;
}

// The figures are arviz.ess and arviz.rhat, version 0.23.4.
TEST(Diagnostics, AgreeWithArviz) {
  const std::pair<Series, RankDiagnostics> cases[] = {
      {reference_series(4, 1000, 0, 0), {3737.062877, 0.9999030905}},
      {reference_series(4, 501, 0.9, 0), {79.64007764, 1.051143824}},
      {reference_series(2, 300, -0.5, 0), {1666.89075, 0.9998116781}},
      {reference_series(6, 200, 0.5, 0.1), {21.95768562, 1.202433394}}};
  for (const auto& [series, expected] : cases) {
    EXPECT_NEAR(rank_diagnostics(series).ess / expected.ess, 1, 1e-6);
    EXPECT_NEAR(rank_diagnostics(series).rhat, expected.rhat, 1e-6);
  }
}

TEST(Diagnostics, NormalQuantileInvertsTheDistribution) {
  for (const double probability : {1e-12, 1e-4, 0.3, 0.5, 0.99})
    EXPECT_NEAR(normal_cdf(normal_quantile(probability)) / probability, 1, 1e-10);
}

/// One feature of stationary autoregressive chains with normal marginals, passed through `change`.
Trace autoregressive(int chains, int draws, double correlation,
                     const std::function<double(double, int chain, int draw)>& change = {}) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  std::vector<double> state(chains);
  Trace trace{chains, 1, {}};
  for (int draw = 0; draw < draws; ++draw)
    for (int chain = 0; chain < chains; ++chain) {
      const double kept = draw == 0 ? 0 : correlation;
      state[chain] = kept * state[chain] + std::sqrt(1 - kept * kept) * normal(random);
      trace.values.push_back(static_cast<float>(change ? change(state[chain], chain, draw) : state[chain]));
    }
  return trace;
}

TEST(Diagnostics, StayValidOnThousandsOfShortChains) {
  // The mean of 4 draws has the variance of 4 / (1 + 2 (3/4 r + 2/4 r^2 + 1/4 r^3)) independent ones.
  const Trace trace = autoregressive(8192, 4, 0.5);
  EXPECT_NEAR(Autocorrelations(trace, 8).time(0, 1, 4), 2.0625, 0.06);
  EXPECT_LT(nested_rhat(trace.series(0), superchains), 1.002);
  const Trace divided = autoregressive(8192, 1, 0, [](double x, int chain, int) { return x + chain % 2; });
  EXPECT_NEAR(nested_rhat(divided.series(0), superchains), std::sqrt(1 + 0.25 * 16 / 15), 0.02);
}

TEST(Window, FindsTheThinningOfConvergedChains) {
  const WindowVerdict verdict =
      judge_window(autoregressive(64, 256, 0.55, [](double x, int, int) { return normal_cdf(x); }), true);
  EXPECT_EQ(verdict.fault, "");
  EXPECT_NEAR(verdict.stride, 2.1, 0.3);
}

TEST(Window, NamesEachFault) {
  const auto fault = [](double correlation, const auto& change, bool uniform = false) {
    return judge_window(autoregressive(64, 64, correlation, change), uniform).fault;
  };
  EXPECT_EQ(fault(0.95, [](double x, int, int) { return x; }), "the chains mix too slowly");
  EXPECT_EQ(fault(0, [](double x, int chain, int) { return chain == 7 ? 0 : x; }), "a chain is stuck");
  EXPECT_EQ(fault(0, [](double x, int chain, int) { return x + (chain % superchains == 3 ? 0.9 : 0); }),
            "the chains disagree");
  EXPECT_EQ(fault(0, [](double x, int, int draw) { return x + draw / 100.0; }),
            "the chains are still drifting");
  // As from a body that is 1% too small in 10 dimensions.
  EXPECT_EQ(fault(
                0, [](double x, int, int) { return 0.9 * normal_cdf(x); }, true),
            "the share of points near the boundary is wrong");
}

// Among so few points, chance could explain this much disagreement.
TEST(Window, RefusesALargeRhatWhateverItsCause) {
  const Trace trace =
      autoregressive(32, 12, 0.4, [](double x, int chain, int) { return x + (chain % 2 == 0 ? 0.6 : 0); });
  const WindowVerdict verdict = judge_window(trace, false);
  EXPECT_NEAR(verdict.rhat, 1.07, 0.02);
  EXPECT_EQ(verdict.fault, "the chains disagree");
}

TEST(Monitor, NoticesAChainThatSticksLate) {
  const KnownBody body(1, 2);
  const Trace trace = autoregressive(32, 2000, 0, [](double x, int chain, int draw) {
    return chain == 31 && draw >= 1500 ? dithered(0.5F, draw) : x;
  });
  Monitor monitor(body.frame(), 32, 64000, 1);
  monitor.add(std::vector<double>(trace.values.begin(), trace.values.end()));
  EXPECT_EQ(monitor.summary().stuck_chains, 1);
  EXPECT_NEAR(monitor.summary().stuck_share, 499.0 / 64000, 1e-9);
}

TEST(Monitor, RefusesARowOutsideTheInput) {
  const KnownBody body(1, 2);
  EXPECT_NO_THROW(check_feasible(body.polytope(), body.frame(), std::vector{-1.0, 1.0}));
  EXPECT_THROW(check_feasible(body.polytope(), body.frame(), std::vector{0.0, 1 + 1e-7}), Error);
}

}  // namespace
}  // namespace inandout::testing
