// Runs that go on from a saved state: with its chains where they can, and otherwise with new ones.
#include <gmock/gmock.h>

#include <set>

#include "host/bench/known_body.hpp"
#include "host/run/run_state.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/random_facets.hpp"
#include "tests/support/seeded.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::int64_t rows = 100'000;

/// Each run goes on from the first state that the one before it saved.
class Resuming : public ::testing::Test, public Checkpoints {
 protected:
  std::string restored() override { return std::exchange(state_, {}); }
  bool due() override { return state_.empty(); }
  void save(const std::string& state) override { state_ = state; }

  template <class Options = SampleOptions>
  Options options(Walk walk = Walk::automatic) {
    auto options = seeded<Options>();
    options.walk = walk;
    options.checkpoints = this;
    options.control.on_warning = [this](std::string_view text) { warnings_.emplace_back(text); };
    return options;
  }

  std::int64_t saved_rows() const { return Archive(state_.substr(4)).next<Output>().rows; }

  void move_to_another_processor() { state_[state_.find(Placement().kind())] = '?'; }

  /// As version 0.1 wrote it, up to where the rows' diagnostics begin.
  static std::string format_2_state(Walk walk, std::int64_t rows_done) {
    return Archive::of(walk, std::int64_t{3}, 1.01, 1.8, 1, 0.9, std::string("(AVX2)"), std::uint64_t{12345},
                       Purpose::draw, std::uint64_t{999}, StepParameters(), Stage(),
                       std::vector<float>(64 * 6), std::vector<double>(64), rows, rows_done,
                       std::uint64_t{77}, std::uint64_t{5});
  }

  std::string state_;
  std::vector<std::string> warnings_;
};

TEST_F(Resuming, TheSamePlanGoesOnWithTheSameChains) {
  std::vector<Polytope> polytopes{box(6), simplex(6)};
  for (int d = 8; d < 16; ++d) polytopes.push_back(random_facets(d, 4 * d, 1));
  int fallen_back = 0;
  for (const Polytope& polytope : polytopes) {
    state_.clear();
    const Body body(polytope);
    const Samples unbroken = sample(body, rows, options());
    fallen_back += static_cast<int>(unbroken.report.walk == Walk::billiard &&
                                    slack_frame(body.prepared().frame, Progress()));
    const Samples rest = sample(body, rows, options());
    ASSERT_LT(rest.values.size(), unbroken.values.size());
    EXPECT_TRUE(std::equal(rest.values.rbegin(), rest.values.rend(), unbroken.values.rbegin()));
    EXPECT_EQ(rest.report.ess, unbroken.report.ess);
  }
  EXPECT_GT(fallen_back, 0);
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(Resuming, ChainsAreNeverLoadedIntoOtherCoordinates) {
  sample(Body(KnownBody(3, 4, 1).polytope()), rows, options());
  sample(Body(KnownBody(3, 4, 2).polytope()), rows, options());
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("new chains go on")));
}

TEST_F(Resuming, AnotherProcessorKeepsTheRowsAndStartsChainsThatRepeatNone) {
  const Body body(box(6));
  const Samples first = sample(body, rows, options());
  const std::int64_t kept = saved_rows();
  move_to_another_processor();
  const Samples second = sample(body, rows, options());
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr(std::to_string(kept) + " rows are kept")));
  EXPECT_EQ(second.report.rows, rows);
  EXPECT_EQ(std::ssize(second.values), 6 * (rows - kept));
  EXPECT_GT(second.report.ess, 0.5 * rows);
  EXPECT_LT(second.report.ess, first.report.ess);
  const std::set<float> seen(first.values.begin(), first.values.begin() + 600);
  EXPECT_LT(std::count_if(second.values.begin(), second.values.begin() + 600,
                          [&](float x) { return seen.contains(x); }),
            3);

  // The new chains are resumed like any others.
  const Samples third = sample(body, rows, options());
  EXPECT_EQ(warnings_.size(), 1);
  ASSERT_LT(third.values.size(), second.values.size());
  EXPECT_TRUE(std::equal(third.values.rbegin(), third.values.rend(), second.values.rbegin()));
  EXPECT_EQ(third.report.rows, rows);
  EXPECT_EQ(third.report.ess, second.report.ess);
}

TEST_F(Resuming, Format2KeepsItsRows) {
  for (const auto& [polytope, walk] : {std::pair{simplex(6), Walk::billiard}, {box(6), Walk::coordinate}})
    for (const std::int64_t kept : {std::int64_t{640}, rows}) {
      state_ = format_2_state(walk, kept);
      const Samples rest = sample(Body(polytope), rows, options(walk));
      EXPECT_EQ(rest.report.rows, rows);
      EXPECT_EQ(std::ssize(rest.values), 6 * (rows - kept));
      EXPECT_EQ(rest.report.oracle_queries == 77, kept == rows);
      EXPECT_GE(rest.report.ess, 0.5 * rows);
    }
}

TEST_F(Resuming, Format2RowsOfFixedSweepsAreNotAddedTo) {
  state_ = format_2_state(Walk::coordinate, 640);
  EXPECT_THAT([&] { sample(Body(simplex(6)), rows, options()); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("coordinate walk of version 0.1")));
}

TEST_F(Resuming, AnUnfinishedVolumeOfAnotherPlanStartsAgain) {
  const Body body(simplex(6));
  const double unbroken = volume(body, options<VolumeOptions>()).log_volume;
  EXPECT_EQ(volume(body, options<VolumeOptions>()).log_volume, unbroken);
  EXPECT_THAT(warnings_, ElementsAre());
  move_to_another_processor();
  EXPECT_EQ(volume(body, options<VolumeOptions>()).log_volume, unbroken);
  state_ = Archive::of(std::string("(AVX2)"));
  EXPECT_EQ(volume(body, options<VolumeOptions>()).log_volume, unbroken);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("new chains"), HasSubstr("new chains")));
}

TEST_F(Resuming, CertifiedRowsGoOnFromTheFirstThatIsMissing) {
  const Body body(box(2));
  const std::vector<double> unbroken = sample_certified(body, 10, options<CertifyOptions>()).values;
  move_to_another_processor();
  EXPECT_EQ(sample_certified(body, 10, options<CertifyOptions>()).values, unbroken);
  state_ = Archive::of(std::string("(AVX2)"), std::int64_t{4}, std::int64_t{4}, std::uint64_t{77},
                       std::uint64_t{0});
  const CertifiedSamples rest = sample_certified(body, 10, options<CertifyOptions>());
  EXPECT_EQ(rest.report.rows, 10);
  EXPECT_EQ(rest.values, std::vector(unbroken.begin() + 8, unbroken.end()));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("new chains start"), HasSubstr("4 rows are kept")));
}

}  // namespace
}  // namespace inandout::testing
