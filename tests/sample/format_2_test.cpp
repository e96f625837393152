// Runs that go on from the states of version 0.1.
#include <gmock/gmock.h>

#include "host/prepare/matrix.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/seeded.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

/// Keeps a run's first state, and gives it back as format 2 had it: without the mark before it. What format 3
/// adds at the end is then never read.
class FirstState final : public Checkpoints {
 public:
  std::string restored() override { return state_.empty() ? "" : state_.substr(4, readable); }
  bool due() override { return state_.empty(); }
  void save(const std::string& state) override { state_ = state; }

  std::size_t readable = std::string::npos;

 private:
  std::string state_;
};

/// Returns the rows of an unbroken run, and those that a resumed one adds.
std::pair<Samples, Samples> resume(const Polytope& polytope, Walk walk) {
  FirstState checkpoints;
  auto options = seeded<SampleOptions>();
  options.walk = walk;
  options.checkpoints = &checkpoints;
  const Body body(polytope);
  Samples unbroken = sample(body, 100'000, options);
  return {std::move(unbroken), sample(body, 100'000, options)};
}

TEST(Format2, GoesOnWithTheSameChains) {
  for (const auto& [polytope, walk] : {std::pair{simplex(6), Walk::billiard}, {box(6), Walk::coordinate}}) {
    const auto [unbroken, rest] = resume(polytope, walk);
    ASSERT_LT(rest.values.size(), unbroken.values.size());
    EXPECT_TRUE(std::equal(rest.values.rbegin(), rest.values.rend(), unbroken.values.rbegin()));
    EXPECT_EQ(rest.report.rows, 100'000);
    EXPECT_NEAR(rest.report.ess / unbroken.report.ess, 1, 0.2);
  }
}

/// Gives its first state back as format 2, and later ones as they were saved.
class LatestState final : public Checkpoints {
 public:
  std::string restored() override { return std::exchange(state_, {}).substr(runs_++ == 1 ? 4 : 0); }
  bool due() override { return state_.empty(); }
  void save(const std::string& state) override { state_ = state; }
  bool has_state() const { return !state_.empty(); }

 private:
  std::string state_;
  int runs_ = 0;
};

TEST(Format2, AFrameLargeEnoughForPanelsIsFoundAgainAfterEverySave) {
  constexpr int d = 1200;
  Gaussian gaussian;
  gaussian.covariance.assign(std::size_t{d} * d, 0);
  for (int i = 0; i < d; ++i)
    for (int j = 0; j < d; ++j) gaussian.covariance[i * d + j] = std::pow(0.5, std::min(std::abs(i - j), 30));
  LatestState checkpoints;
  auto options = seeded<SampleOptions>();
  options.target = gaussian;
  options.chains = 32;
  options.checkpoints = &checkpoints;
  const Body body(box(d, -4, 4));
  std::optional<prepare::WholeFactorisations> as_in_format_2(std::in_place);
  const std::vector<double> unbroken = sample(body, 1000, options).values;
  as_in_format_2.reset();
  for (int resumption = 0; resumption < 2; ++resumption) {
    ASSERT_TRUE(checkpoints.has_state());
    EXPECT_EQ(sample(body, 1000, options).values.back(), unbroken.back());
  }
}

TEST(Format2, RowsOfFixedSweepsAreNotAddedTo) {
  EXPECT_THAT([] { resume(simplex(6), Walk::automatic); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("coordinate walk of version 0.1")));
}

TEST(Format2, AnUnfinishedVolumeStartsItsChainsAgain) {
  FirstState checkpoints;
  auto options = seeded<VolumeOptions>();
  options.checkpoints = &checkpoints;
  const Body body(simplex(6));
  const double unbroken = volume(body, options).log_volume;
  ASSERT_FALSE(checkpoints.due());
  // Nothing in it fits the schedule that is laid out now.
  checkpoints.readable = 8;
  EXPECT_EQ(volume(body, options).log_volume, unbroken);
}

}  // namespace
}  // namespace inandout::testing
