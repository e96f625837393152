#include "host/certify/machine.hpp"

#include <gtest/gtest.h>

#include "host/bench/known_body.hpp"
#include "tests/kernels/cards.hpp"

namespace inandout::testing {
namespace {

using namespace certify;

Machine machine_of(const Card& card) { return gpu_machine({&card, 1}); }

TEST(Machine, EstimatesByTheCardsDoublePrecision) {
  const auto seconds = [](const Machine& machine) { return machine.seconds_for(1'000'000, 1e9); };
  EXPECT_NEAR(seconds(machine_of(h100)), 100, 1);
  EXPECT_NEAR(seconds(machine_of(gaming_card)), 2600, 10);
  EXPECT_GT(seconds(machine_of(gaming_card)), seconds(cpu_machine(16)));
  EXPECT_EQ(seconds(gpu_machine(std::array{h100, gaming_card})), seconds(machine_of(gaming_card)) / 2);
}

/// Leaves every chain deep in a step that never ends, and notes the most trials in one launch.
struct EndlessWalker final : CertifiedWalker {
  void walk(const CertifiedLaunch& launch, int ticks) override {
    for (auto& chain : launch.chains) chain.draws = 1e6;
    most_trials = std::max(most_trials, static_cast<double>(launch.chains.size()) * ticks);
  }
  void search(const CertifiedLaunch& /*launch*/, std::span<const TrialRange> ranges,
              std::span<std::uint32_t> /*first_hits*/) override {
    searched = 0;
    for (const TrialRange& range : ranges) searched += range.end - range.begin;
    most_trials = std::max(most_trials, searched);
  }

  double most_trials = 0;
  double searched = 0;
};

TEST(Machine, KeepsWalksAndSearchesShortOnEveryCard) {
  Certificate plan;
  plan.dimension = 1;
  plan.step_size = 1;
  plan.max_trials = std::int64_t{1} << 40;
  plan.phases = {{0, 1}};
  for (const Card& card : cards)
    for (const int d : {10, 100, 500})
      // A checkpoint may bring the block of a larger machine.
      for (const int rows : {1, 1 << 18}) {
        const double operations = walks::in_and_out.cost(KnownBody(d, 2 * d).problem()).step_operations;
        ChainJob job = machine_of(card).job_for(rows, operations);
        job.rows = rows;
        EndlessWalker walker;
        Chains(walker, plan, job).run_round();
        EXPECT_GT(walker.searched, 0);
        EXPECT_LT(walker.most_trials * operations / card.double_rate(), 0.3) << card.capability << ", " << d;
      }
}

}  // namespace
}  // namespace inandout::testing
