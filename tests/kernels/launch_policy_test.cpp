#include <gtest/gtest.h>

#include "host/bench/known_body.hpp"
#include "kernels/batch.hpp"
#include "tests/kernels/cards.hpp"

namespace inandout::testing {
namespace {

Launch longest_launch(const LaunchPolicy& policy, int chains, const StepParameters& parameters = {}) {
  Launch launch;
  launch.chains = chains;
  launch.parameters = parameters;
  launch.steps = static_cast<int>(policy.steps_for(launch));
  return launch;
}

TEST(Card, KnowsItsDoublePrecision) {
  EXPECT_NEAR(h100.double_rate(), 1e13, 1e11);
  // Two units a multiprocessor against 64.
  EXPECT_NEAR(h100.double_rate() / gaming_card.double_rate(), 32 * (132 * 1.98) / (128 * 2.5), 1e-9);
  for (const Card& card : {h100, gaming_card}) {
    Card unreported = card;
    unreported.single_to_double = 0;
    EXPECT_EQ(unreported.double_rate(), card.double_rate());
  }
  EXPECT_GT(Card{}.double_rate(), 0);
  EXPECT_GT(Card{}.walk_speed(), 0);
}

TEST(LaunchPolicy, KeepsLaunchesShortOnEveryCard) {
  struct Measured {
    Walk walk;
    int dimension, facets;
    double steps_per_second;  ///< of the filled H100 in docs/benchmark.md; a trajectory is about d queries
  };
  for (const auto& [walk, d, m, speed] : {Measured{Walk::ball, 100, 200, 1.7e9},
                                          {Walk::in_and_out, 300, 600, 6.8e7},
                                          {Walk::billiard, 50, 5000, 2.5e7 / 50},
                                          {Walk::coordinate, 100, 200, 1.3e9},
                                          {Walk::hit_and_run, 100, 200, 8.2e8}}) {
    const KnownBody body(d, m);
    const int filling = h100.filling_threads() / descriptor_of(walk)->cost(body.problem()).threads_per_chain;
    for (const Card& card : {h100, gaming_card, laptop_card})
      for (const int chains : {1, 256, filling, 1 << 24}) {
        const LaunchPolicy policy = gpu_policy(body.problem(), *descriptor_of(walk), card);
        const Launch launch = longest_launch(policy, chains);
        const double slice = static_cast<double>(chains) / policy.slices_for(launch, chains);
        EXPECT_LT(slice * launch.steps / (speed * card.walk_speed()), 0.3) << name_of(walk) << chains;
        // A lone chain is taken to be no faster than one of many.
        EXPECT_LT(static_cast<double>(filling) * launch.steps / speed, 0.3) << name_of(walk) << chains;
      }
  }
}

TEST(LaunchPolicy, GivesEveryCardTheSameLaunches) {
  const KnownBody body(20, 40);
  for (const Walk walk : {Walk::in_and_out, Walk::billiard, Walk::coordinate})
    for (const Card& card : cards)
      EXPECT_EQ(longest_launch(gpu_policy(body.problem(), *descriptor_of(walk), card), 1000).steps,
                longest_launch(gpu_policy(body.problem(), *descriptor_of(walk), h100), 1000).steps);
}

TEST(LaunchPolicy, TakesFewerOfLongerTrajectories) {
  const LaunchPolicy policy = gpu_policy(KnownBody(20, 40).problem(), *descriptor_of(Walk::billiard), h100);
  EXPECT_LE(100 * longest_launch(policy, 256, {200, 1}).steps, longest_launch(policy, 256, {2, 1}).steps);
}

}  // namespace
}  // namespace inandout::testing
