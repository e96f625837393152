#include "host/plan/planner.hpp"

#include <gmock/gmock.h>

#include "inandout/oracle.hpp"
#include "tests/certify/test_device.hpp"
#include "tests/support/random_facets.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Planner : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!IsSkipped()) sampling_.device = measuring_.device = certifying_.device = test_device();
  }

  static Plan plan(const Job& job, const Body& body) {
    return make_plan(job, shape_target(body.prepared(), job.options.target, Progress()), body.polytope(),
                     Progress());
  }
  /// For sampling and for a volume, which must agree.
  Walk walk_for(const Body& body) const {
    const Walk walk = plan({sampling_, 1000}, body).walk().id;
    EXPECT_EQ(plan(Job(measuring_), body).walk().id, walk);
    return walk;
  }
  static void expect_refusal(const Job& job, const Body& body, const char* message) {
    EXPECT_THAT([&] { plan(job, body); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
  bool on_gpu() const { return sampling_.device != "cpu"; }

  SampleOptions sampling_;
  VolumeOptions measuring_;
  CertifyOptions certifying_;
  const Body cube_{box(30)};
  const Body simplex_{simplex(30)};
  const Body disc_ = intersection({{{0, 0}, 1, 2, {}}}, {{}, "cpu", {}});
};

TEST_F(Planner, TakesTheBestWalkThatServes) {
  EXPECT_EQ(walk_for(cube_), Walk::coordinate);
  EXPECT_EQ(walk_for(simplex_), on_gpu() ? Walk::billiard : Walk::coordinate);
  EXPECT_EQ(walk_for(Body(random_facets(30, 600, 1))), Walk::billiard);
  EXPECT_EQ(walk_for(disc_), Walk::in_and_out);
  EXPECT_EQ(plan({certifying_, Demand()}, cube_).walk().id, Walk::in_and_out);
  sampling_.target = measuring_.target = Gaussian{};
  EXPECT_EQ(walk_for(cube_), Walk::billiard);
}

TEST_F(Planner, GivesTheUsersNumbersOneMeaningOnEveryBody) {
  sampling_.thin = 5;
  EXPECT_EQ(plan({sampling_, 1}, cube_).walk().id, Walk::billiard);
  sampling_.step_size = 0.1;
  EXPECT_EQ(plan({sampling_, 1}, cube_).walk().id, Walk::in_and_out);
}

TEST_F(Planner, KeepsAStandbyOnlyForAWalkThatItChose) {
  Plan tried = plan({sampling_, 1000}, cube_);
  EXPECT_LT(tried.affordable_steps, infinity);
  EXPECT_EQ(&tried.frame(), &tried.slack->frame);
  tried.fall_back();
  EXPECT_EQ(tried.walk().id, Walk::billiard);
  EXPECT_EQ(tried.frame().normals, cube_.prepared().frame.normals);

  sampling_.walk = Walk::coordinate;
  const Plan asked = plan({sampling_, 1000}, simplex_);
  EXPECT_NE(asked.slack, nullptr);
  EXPECT_EQ(asked.affordable_steps, infinity);
}

TEST_F(Planner, AlignsTheFacetsUnlessTheFrameIsCertified) {
  sampling_.walk = Walk::in_and_out;
  const Body body(KnownBody(10, 20).polytope());
  const auto zeros = [](const Plan& made) {
    return std::ranges::count_if(made.frame().normals, [](double entry) { return std::abs(entry) < 1e-9; });
  };
  EXPECT_EQ(zeros(plan({sampling_, 1}, body)), 180);
  EXPECT_EQ(plan({certifying_, Demand()}, body).frame().normals, body.prepared().frame.normals);
}

TEST_F(Planner, SizesTheChainsToTheJobAndTheCard) {
  sampling_.walk = measuring_.walk = Walk::billiard;
  const Plan large = plan({sampling_, 1 << 30}, cube_);
  const int multiprocessors = on_gpu() ? large.placement.cards.front().multiprocessors : 0;
  EXPECT_EQ(large.chains.count, on_gpu() ? std::max(32 * multiprocessors, 256) : 1024);
  EXPECT_EQ(plan({sampling_, 10}, cube_).chains.count, on_gpu() ? 256 : 32);
  EXPECT_EQ(plan(Job(measuring_), cube_).chains.count, on_gpu() ? std::max(8 * multiprocessors, 256) : 128);
  sampling_.chains = 7;
  EXPECT_EQ(plan({sampling_, 10}, cube_).chains.count, 7);
}

TEST_F(Planner, RefusesAWalkThatCannotServeAndNamesThoseThatCan) {
  sampling_.walk = certifying_.walk = Walk::billiard;
  expect_refusal({sampling_, 1}, disc_,
                 "needs facets, and an oracle has none: use in-and-out or ball or speedy");
  expect_refusal({certifying_, Demand()}, cube_, "the billiard walk has no certificate: use in-and-out");
  sampling_.max_trials = 3;
  expect_refusal({sampling_, 1}, cube_, "has no trial limit: use in-and-out or speedy");
  measuring_.walk = Walk::ball;
  expect_refusal(Job(measuring_), cube_,
                 "cannot estimate a volume: use coordinate or billiard or in-and-out");
  measuring_.walk = Walk::coordinate;
  measuring_.schedule = Schedule::balls;
  expect_refusal(Job(measuring_), cube_, "cannot follow the balls schedule: use billiard or in-and-out");
}

TEST(Descriptors, AreInTheOrderOfTheListAndCanDoWhatTheyOffer) {
  for (const auto& [name, id] : std::span(walk_names).subspan(1)) {
    const WalkDescriptor& walk = *descriptor_of(id);
    EXPECT_EQ(walk.id, id) << name;
    EXPECT_EQ(walk.follow != nullptr, walk.keeps > Laws::uniform) << name;
    const WalkCost cost = walk.cost(KnownBody(5, 10).problem());
    EXPECT_GT(cost.step_operations * cost.steps_per_sample * cost.h100_rate * cost.products_per_query, 0)
        << name;
  }
}

}  // namespace
}  // namespace inandout::testing
