#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "inandout/inandout.hpp"
#include "kernels/cuda/pinning.hpp"
#include "kernels/cuda/walker.hpp"
#include "tests/kernels/crowd.hpp"
#include "tests/kernels/device.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {

std::unique_ptr<Batch> make_test_batch(const Problem& problem, const BatchSpec& spec) {
  return make_cuda_batch(problem, spec, 0);
}

std::string why_absent() {
  std::string why;
  cuda_device_count(why);
  return why;
}

int effort() {
  static const bool slow = std::getenv("INANDOUT_LIGHT_TESTS") != nullptr ||
                           make_test_batch(KnownBody(1, 2).problem(), {descriptor_of(Walk::ball), 1, {}, {}})
                                   ->device()
                                   .find("simulated") != std::string::npos;
  return slow ? 1 : 100;
}

namespace {

// Both back ends take the same random numbers, so their paths part only where rounding tips a decision.
TEST_P(EachKernel, FollowsTheCpu) {
  constexpr int chains = 40;
  const std::size_t d = GetParam().dimension;
  const auto gpu = started(make_test_batch, chains);
  const auto cpu = started(make_cpu_batch, chains);
  for (Batch* batch : {gpu.get(), cpu.get()}) {
    // Billiards are chaotic, so the trajectories are kept short.
    if (batch->walk().id == Walk::billiard)
      batch->set_parameters({std::min(0.5F, 8.0F / static_cast<float>(d)), 1});
    batch->advance(steps());
  }
  const std::vector<float> ours = gpu->read(chains);
  const std::vector<float> theirs = cpu->read(chains);
  // Among nearly parallel facets, the CPU's approximate reciprocal may pick a neighbour.
  const float tolerance = GetParam().facets > 1000 ? 5e-2F : 3e-3F;
  int agreeing = 0;
  for (std::size_t i = 0; i < ours.size(); i += d)
    agreeing += static_cast<int>(std::equal(&ours[i], &ours[i] + d, &theirs[i],
                                            [&](float a, float b) { return std::abs(a - b) < tolerance; }));
  EXPECT_GE(agreeing, chains - 3);
  EXPECT_NEAR(static_cast<double>(gpu->counters().queries), static_cast<double>(cpu->counters().queries),
              3 + 0.02 * static_cast<double>(cpu->counters().queries));
}

TEST_F(OnDevice, FliesAtGenomeScale) {
  const KnownBody body(582, 752);
  const int chains = 4 * effort();
  const auto batch = make_test_batch(body.problem(), {descriptor_of(Walk::billiard), chains, {1}, {}});
  batch->place(body.exact_points(chains, 1));
  batch->set_parameters({2, 1});
  batch->advance(2);
  EXPECT_LT(body.law_score(batch->read(chains)), max_law_score);
  EXPECT_GT(batch->counters().queries, 400U * chains);
  EXPECT_LE(batch->counters().rejections, 1U + chains / 50);
}

TEST_F(OnDevice, SamplesFromEndToEnd) {
  const KnownBody known(3, 4);
  const Body body(known.polytope());
  for (const Walk walk : {Walk::in_and_out, Walk::billiard, Walk::hit_and_run}) {
    SampleOptions options;
    options.device = "cuda";
    options.walk = walk;
    options.seed = 1;
    options.chains = 64 * effort();
    const Samples samples = sample(body, 1000 * effort(), options);
    EXPECT_TRUE(samples.report.device.starts_with("cuda"));
    EXPECT_GT(samples.report.ess, 450 * effort());
    EXPECT_LT(
        known.law_score(std::vector<float>(samples.values.begin(), samples.values.end())) / std::sqrt(2),
        max_law_score);
  }
}

TEST_F(OnDevice, EstimatesVolumesOnEverySchedule) {
  const KnownBody known(3, 4);
  const Body body(known.polytope());
  for (const auto& [name, schedule] : schedule_names) {
    VolumeOptions options;
    options.device = "cuda";
    options.schedule = schedule;
    options.seed = 1;
    options.chains = 48 * effort();
    options.error = effort() > 1 ? 0.005 : 0.1;
    const VolumeEstimate estimate = volume(body, options);
    EXPECT_NEAR(estimate.log_volume, known.log_volume(), 4 * estimate.standard_error) << name;
  }
}

Samples few_rows(const std::string& device, Walk walk) {
  SampleOptions options;
  options.device = device;
  options.walk = walk;
  options.seed = 1;
  options.chains = 50;
  return sample(Body(KnownBody(2, 3).polytope()), 333, options);
}

TEST_F(OnDevice, TwoGpusMatchOne) {
  if (std::string why; cuda_device_count(why) < 2) GTEST_SKIP() << "needs two GPUs";
  for (const Walk walk : {Walk::in_and_out, Walk::billiard})
    EXPECT_EQ(few_rows("cuda:0,1", walk).values, few_rows("cuda:1", walk).values);
}

TEST_F(OnDevice, RunsInWavesWhenMemoryIsShort) {
  const KnownBody body(2, 3);
  constexpr int chains = 150'000;
  const auto rows = [&](bool in_waves) {
    const auto batch = make_test_batch(body.problem(), {descriptor_of(Walk::in_and_out), chains, {4}, {}});
    EXPECT_EQ(batch->device().ends_with("in waves"), in_waves);
    batch->set_parameters({0.5F, 2});
    const std::span<const double> drawn = draw_rows(*batch, 2, 3);
    return std::vector(drawn.begin(), drawn.end());
  };
  const std::vector<double> at_once = rows(false);
  const auto crowd = crowd_out(40 << 20);
  EXPECT_TRUE(rows(true) == at_once);
}

// So slow a card gets the smallest launches there are.
TEST_F(OnDevice, GivesTheSameRowsInSlices) {
  const KnownBody body(3, 5);
  for (const Walk walk : {Walk::in_and_out, Walk::billiard, Walk::coordinate, Walk::hit_and_run}) {
    int polls = 0;
    const auto rows = [&](const Card& card) {
      polls = 0;
      const auto batch = cuda::make_batch(body.problem(),
                                          {descriptor_of(walk), 401, {4}, [&](double) { ++polls; }}, 0, card);
      batch->set_parameters(descriptor_of(walk)->standard_parameters(3));
      const std::span<const double> drawn = draw_rows(*batch, 3, 2);
      batch->weigh({Schedule::balls, 0.5, 0.6});
      return std::tuple(std::vector(drawn.begin(), drawn.end()), batch->log_weights(),
                        batch->counters().queries);
    };
    const auto whole = rows(h100);
    EXPECT_EQ(polls, 1);
    EXPECT_TRUE(rows({90, 1, 100}) == whole) << name_of(walk);
    EXPECT_GT(polls, 6);
    const auto crowd = crowd_out(40 << 20);
    EXPECT_TRUE(std::get<0>(rows({90, 1, 100})) == std::get<0>(rows(h100))) << name_of(walk) << " in waves";
  }
}

TEST_F(OnDevice, LocksNoMoreHostMemoryThanItsBudget) {
  const KnownBody body(2, 3);
  const auto rows = [&](std::size_t pinned) {
    const auto batch = make_test_batch(body.problem(), {descriptor_of(Walk::billiard), 256, {4}, {}});
    const std::span<const double> drawn = draw_rows(*batch, 2, 1);
    EXPECT_EQ(cuda::pinned_bytes(), pinned);
    return std::vector(drawn.begin(), drawn.end());
  };
  const std::vector<double> expected = rows(256 * 2 * 2 * sizeof(double));
  const std::unique_ptr<char[]> memory(new char[cuda::pinning_budget]);
  const auto lock = cuda::try_to_pin(memory.get(), cuda::pinning_budget);
  if (!lock) GTEST_SKIP() << "the system cannot lock that much";
  EXPECT_EQ(rows(cuda::pinning_budget), expected);
}

TEST_F(OnDevice, GoesOnWhereMemoryCannotBeLocked) {
  std::vector<char> memory(4096);
  const auto lock = cuda::try_to_pin(memory.data(), memory.size());
  // CUDA refuses to lock the same memory twice.
  EXPECT_EQ(cuda::try_to_pin(memory.data(), memory.size()), nullptr);
  EXPECT_EQ(cuda::pinned_bytes(), memory.size());
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(OnDevice, RefusesABodyThatCannotFit) {
  // With under 8 facets for each dimension, trajectories follow them all.
  const KnownBody body(504, 4000);
  const auto crowd = crowd_out(40 << 20);
  EXPECT_THAT([&] { make_test_batch(body.problem(), {descriptor_of(Walk::billiard), 1, {}, {}}); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("62 MB more are needed")));
}

TEST_F(OnDevice, MeasuresItsCeilings) {
  const Ceilings ceilings = measure_cuda_ceilings(0);
  for (const double rate : {ceilings.arithmetic, ceilings.tensor, ceilings.memory})
    EXPECT_TRUE(rate > 0 && std::isfinite(rate));
}

TEST_F(OnDevice, AFailedCallNamesItsCause) {
  const KnownBody body(2, 3);
  EXPECT_THAT([&] { make_cuda_batch(body.problem(), {descriptor_of(Walk::ball), 1, {}, {}}, 99); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("CUDA failed while selecting the GPU")));
}

TEST_F(OnDevice, KeepsRowsOnTheDevice) {
  SampleOptions options;
  options.device = "cuda";
  options.seed = 1;
  options.chains = 32;
  const Body body(box(2));
  const DeviceSamples kept = Sampler(body, options, 100).draw_on_device(100);
  std::vector<double> copied(200);
  ASSERT_EQ(
      cudaMemcpy(copied.data(), kept.values.get(), sizeof(double) * copied.size(), cudaMemcpyDeviceToHost),
      cudaSuccess);
  EXPECT_EQ(kept.gpu, 0);
  EXPECT_EQ(copied, sample(body, 100, options).values);
}

}  // namespace
}  // namespace inandout::testing
