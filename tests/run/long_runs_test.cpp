#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "host/common/report_json.hpp"
#include "host/run/checksums.hpp"
#include "inandout/inandout.hpp"
#include "kernels/archive.hpp"

namespace inandout {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr CheckpointOptions at_every_chance{.resume = true, .seconds = 1e-9};

Polytope simplex(int dimension, double size = 1) {
  Polytope polytope(dimension);
  for (Variable& variable : polytope.variables) variable.lower = 0;
  polytope.add_inequality(std::vector<double>(dimension, 1), size);
  return polytope;
}

template <class Options>
Options seeded(std::uint64_t seed = 1) {
  Options options;
  options.seed = seed;
  options.device = "cpu";
  return options;
}

/// The options of a run that stops once the file exists.
template <class Options>
Options until(const fs::path& file) {
  auto options = seeded<Options>();
  options.control.should_stop = [file] { return fs::exists(file); };
  return options;
}

std::string read(const fs::path& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

Json without_times(const VolumeEstimate& estimate) {
  Json json = json_of(estimate);
  json.erase("seconds");
  return json;
}

void expect_refusal(const std::function<void()>& run, const std::string& words) {
  EXPECT_THAT(run, ThrowsMessage<InputError>(HasSubstr(words)));
}

class LongRuns : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "inandout-run-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    rows = folder / "rows.npy";
    saved = folder / "rows.npy.resume";
  }
  void TearDown() override { fs::remove_all(folder); }

  /// Rewrites the options that the checkpoint is for.
  void edit_identity(const Json& changes) const {
    const std::string old = read(saved / "state");
    const std::size_t sum_at = 24;
    const auto identity = Archive(old.substr(sum_at + 4)).next<std::string>();
    Json edited = Json::parse(identity);
    edited.merge_patch(changes);
    const std::string rest = Archive::of(edited.dump()) + old.substr(sum_at + 12 + identity.size());
    std::ofstream(saved / "state") << old.substr(0, sum_at) << Archive::of(run::checksum(rest)) << rest;
  }

  fs::path folder, rows, saved;
  const FileOptions resumable{.checkpoints = at_every_chance};
};

TEST(Checksum, IsCrc32c) { EXPECT_EQ(run::checksum("6789", run::checksum("12345")), 0xe3069283); }

TEST_F(LongRuns, ResumedRowsAreTheUnbrokenOnesAndOthersAreRefusedByName) {
  constexpr int count = 1'000'000;
  const auto options = seeded<SampleOptions>();
  sample_to_file(simplex(3), folder / "whole.npy", count, options);
  EXPECT_THROW(sample_to_file(simplex(3), rows, count, until<SampleOptions>(saved / "rows"), resumable),
               Interrupted);
  expect_refusal([&] { sample_to_file(simplex(3), rows, count, options); }, "set resume");
  expect_refusal([&] { sample_to_file(simplex(3, 2), rows, count, options, resumable); }, "another body");
  expect_refusal([&] { sample_to_file(simplex(3), rows, 5, options, resumable); }, "another rows");
  expect_refusal([&] { sample_certified_to_file(simplex(3), rows, count, {}, resumable); },
                 "another epsilon");
  SampleOptions other = options;
  other.target = Gaussian{};
  expect_refusal([&] { sample_to_file(simplex(3), rows, count, other, resumable); }, "another target");
  other.max_trials = 9;
  expect_refusal([&] { sample_to_file(simplex(3), rows, count, other, resumable); }, "another max_trials");

  EXPECT_EQ(sample_to_file(simplex(3), rows, count, options, resumable).rows, count);
  EXPECT_TRUE(read(rows) == read(folder / "whole.npy"));
  EXPECT_FALSE(fs::exists(saved));
}

TEST_F(LongRuns, ResumedCertifiedRowsAreTheUnbrokenOnes) {
  const auto options = seeded<CertifyOptions>();
  sample_certified_to_file(simplex(2), folder / "whole.npy", 300, options);
  EXPECT_THROW(
      sample_certified_to_file(simplex(2), rows, 300, until<CertifyOptions>(saved / "rows"), resumable),
      Interrupted);
  EXPECT_EQ(sample_certified_to_file(simplex(2), rows, 300, options, resumable).plan.rows, 300);
  EXPECT_TRUE(read(rows) == read(folder / "whole.npy"));
}

TEST_F(LongRuns, NeitherTheReleaseNorTheDefaultRowsOfFormat2RefuseACheckpoint) {
  EXPECT_THROW(sample_to_file(simplex(3), rows, 1000, until<SampleOptions>(saved / "state"), resumable),
               Interrupted);
  edit_identity(
      {{"version of inandout", "0.1.0"}, {"--rows", -1}, {"job", nullptr}, {"--tolerance", nullptr}});
  expect_refusal([&] { sample_to_file(simplex(3), rows, 999, {}, resumable); }, "another rows");
  EXPECT_EQ(sample_to_file(simplex(3), rows, 1000, {}, resumable).seed, 1U);
}

TEST_F(LongRuns, ATargetInAnotherOrderIsRefused) {
  BodySource body = simplex(2);
  auto options = until<VolumeOptions>(saved / "state");
  options.target = Exponential{{1, 2}};
  EXPECT_THROW(volume(body, options, saved, at_every_chance), Interrupted);
  body.target = [](const Polytope& /*polytope*/) { return Exponential{{2, 1}}; };
  expect_refusal([&] { volume(body, options, saved, at_every_chance); }, "another order");
}

TEST_F(LongRuns, EachOfManyBodiesGetsItsEstimateAloneAndCallbacksStayOnThisThread) {
  const std::vector<BodySource> bodies{simplex(6), folder / "absent.ine", Body(simplex(3)), simplex(12)};
  for (const int threads : {1, 2, 8}) {
    auto options = seeded<VolumeOptions>(7);
    options.control.threads = threads;
    options.control.should_stop = [caller = std::this_thread::get_id()] {
      return std::this_thread::get_id() != caller;
    };
    const std::vector<VolumeResult> results = volumes(bodies, options);
    expect_refusal([&] { std::rethrow_exception(results[1].error); }, "absent.ine");
    for (const auto& [i, dimension] : {std::pair{0, 6}, {2, 3}, {3, 12}})
      EXPECT_EQ(without_times(results[i].estimate),
                without_times(volume(Body(simplex(dimension)), seeded<VolumeOptions>(7 + i))));
  }
}

TEST_F(LongRuns, FinishedVolumesComeBackWhole) {
  std::vector<BodySource> bodies{simplex(8), simplex(2, -1), folder / "late.body"};
  auto options = seeded<VolumeOptions>();
  options.schedule = Schedule::balls;
  const std::vector<VolumeResult> first = volumes(bodies, options, saved, at_every_chance);
  ASSERT_TRUE(first[2].error);
  Body(simplex(2)).save(folder / "late.body");
  bodies[0].on_prepared = [](const Body& /*body*/) { ADD_FAILURE() << "a finished body was started"; };
  const auto fail_to_store = [](std::span<const VolumeResult> /*results*/) {
    throw Error("the disk is full");
  };
  EXPECT_THROW(volumes(bodies, options, saved, at_every_chance, fail_to_store), Error);
  const std::vector<VolumeResult> resumed = volumes(bodies, options, saved, at_every_chance);
  for (const int i : {0, 1}) EXPECT_EQ(json_of(resumed[i].estimate), json_of(first[i].estimate));
  EXPECT_FALSE(resumed[2].error);
  EXPECT_FALSE(fs::exists(saved));
}

TEST_F(LongRuns, AVolumeNeedsAFolderOfItsOwn) {
  std::ofstream(folder / "notes.txt") << "mine";
  expect_refusal([&] { volume(simplex(2), {}, folder); }, "holds other files");
  expect_refusal([&] { volume(simplex(2), {}, folder / "notes.txt"); }, "not a folder");
  expect_refusal([&] { volume(simplex(2), {}, folder / "no" / "such"); }, "not a folder");
  BodySource body = simplex(2);
  body.on_prepared = [&](const Body& /*body*/) { volume(simplex(2), {}, saved / ""); };
  expect_refusal([&] { volume(body, {}, saved); }, "another run is using it");
}

TEST_F(LongRuns, AnOracleRunsOnlyWithoutACheckpoint) {
  const Body disc = intersection({NormBall{{0, 0}, 1, 2, {}}});
  expect_refusal([&] { sample_to_file(disc, rows, 10); }, "oracle");
  expect_refusal([&] { volume(disc, {}, saved); }, "oracle");
  EXPECT_TRUE(fs::is_empty(folder));
  EXPECT_EQ(
      sample_to_file(disc, rows, 10, seeded<SampleOptions>(), {.checkpoints = {.seconds = infinity}}).rows,
      10);
  EXPECT_NEAR(volumes({disc, disc}, seeded<VolumeOptions>())[1].estimate.log_volume, std::log(M_PI), 0.2);
}

}  // namespace
}  // namespace inandout
