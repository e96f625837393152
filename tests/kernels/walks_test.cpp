// Every walk's kernels against laws known exactly.
#include <algorithm>
#include <numeric>
#include <random>

#include "host/bench/joint_law.hpp"
#include "host/bench/walked_body.hpp"
#include "host/plan/planner.hpp"
#include "host/run/devices.hpp"
#include "kernels/primitives.hpp"
#include "tests/kernels/bodies.hpp"
#include "tests/kernels/device.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

using enum Walk;

// The sizes reach every compiled kernel, and leave tiles ragged.
const BenchCase kernel_cases[] = {
    {in_and_out, 1, 2},   {in_and_out, 7, 8},     {in_and_out, 10, 23},   {in_and_out, 15, 30},
    {in_and_out, 20, 40}, {in_and_out, 22, 25},   {in_and_out, 29, 58},   {in_and_out, 12, 700},
    {in_and_out, 33, 66}, {in_and_out, 70, 71},   {in_and_out, 100, 200}, {in_and_out, 131, 150},
    {ball, 3, 6},         {ball, 18, 19},         {ball, 45, 90},         {ball, 130, 135},
    {speedy, 5, 6},       {speedy, 34, 68},       {coordinate, 9, 18},    {coordinate, 40, 121},
    {hit_and_run, 2, 7},  {hit_and_run, 50, 100}, {billiard, 1, 2},       {billiard, 6, 7},
    {billiard, 20, 40},   {billiard, 100, 200},   {billiard, 133, 141},   {billiard, 8, 5000},
    {billiard, 4, 9000}};

std::string case_name(const ::testing::TestParamInfo<BenchCase>& info) {
  std::string name = info.param.name();
  std::ranges::replace_if(name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Kernels, EachKernel, ::testing::ValuesIn(kernel_cases), case_name);

TEST_P(EachKernel, KeepsExactSamplesExact) {
  const int chains = (GetParam().facets > 1000 ? 101 : 333) * effort();
  const auto batch = started(make_test_batch, chains);
  const std::vector<float> starts = batch->read(chains);
  batch->advance(steps() * (effort() > 1 ? 4 : 1));
  const std::vector<float> ends = batch->read(chains);
  EXPECT_LT(body_.law_score(ends), max_law_score);
  EXPECT_LT(std::transform_reduce(ends.begin(), ends.end(), starts.begin(), 0U, std::plus(), std::equal_to()),
            ends.size() / 3);
}

TEST_P(EachKernel, GivesAChainTheSamePathInAnyBatch) {
  const std::size_t d = GetParam().dimension;
  const auto whole = started(make_test_batch, 21);
  const auto part = started(make_test_batch, 3, 17);
  part->place(std::span<const float>(whole->read(21)).subspan(17 * d, 3 * d));
  whole->advance(steps());
  part->advance(steps());
  EXPECT_TRUE(std::ranges::equal(part->read(3), std::span<const float>(whole->read(20)).subspan(17 * d)));
}

TEST_P(EachKernel, RecordsEachDrawInsideTheBody) {
  const std::size_t d = GetParam().dimension;
  const auto batch = started(make_test_batch, 11);
  const std::span<const double> rows = draw_rows(*batch, 3, steps());
  ASSERT_EQ(rows.size(), 33 * d);
  const std::vector<float> last = batch->read(11);
  for (std::size_t i = 0; i < last.size(); ++i) EXPECT_NEAR(rows[22 * d + i], last[i], 1e-4);
  EXPECT_FALSE(std::ranges::equal(rows.first(11 * d), rows.subspan(11 * d, 11 * d)));
  for (std::size_t row = 0; row < 33; ++row)
    for (auto normal = body_.frame().normals.begin(); normal != body_.frame().normals.end();
         normal += static_cast<std::ptrdiff_t>(d))
      ASSERT_LE(std::inner_product(&rows[row * d], &rows[row * d] + d, normal, 0.0), 1 + 1e-14);
}

TEST_P(EachKernel, GivesTheSameRowsWhenSplit) {
  const auto split = [](const Problem& problem, const BatchSpec& spec) {
    return make_split_batch(
        problem, spec, 2,
        [&](const BatchSpec& part, int /*index*/) { return make_test_batch(problem, part); }, "");
  };
  const auto whole = started(make_test_batch, 19);
  const auto parts = started(split, 19);
  EXPECT_TRUE(std::ranges::equal(draw_rows(*whole, 2, steps()), draw_rows(*parts, 2, steps())));
  EXPECT_EQ(whole->read_draw(18, 0), parts->read_draw(18, 0));
  EXPECT_EQ(whole->counters().queries, parts->counters().queries);
}

TEST_F(OnDevice, RecordsAgainWhileRowsAreUnderWay) {
  const KnownBody body(3, 5);
  const auto make_part = [&](const BatchSpec& part, int /*index*/) {
    return make_test_batch(body.problem(), part);
  };
  const BatchSpec spec{descriptor_of(billiard), 37, {1}, {}};
  for (const auto& batch : {make_part(spec, 0), make_split_batch(body.problem(), spec, 2, make_part, "")}) {
    const auto plain = make_part(spec, 0);
    batch->record(3, 1);
    batch->start_map_back({});
    batch->record(2, 1);
    const std::span<const double> first = batch->finish_map_back();
    batch->start_map_back({});
    const std::span<const double> second = batch->finish_map_back();
    EXPECT_TRUE(std::ranges::equal(first, draw_rows(*plain, 3, 1)));
    EXPECT_TRUE(std::ranges::equal(second, draw_rows(*plain, 2, 1)));
  }
}

/// The proposal of a first trial at this position, in double precision.
std::vector<double> first_trial(const Stream& stream, std::uint64_t position, int chain,
                                std::span<const float> point, double step) {
  std::vector<double> proposal(point.begin(), point.end());
  std::uint32_t words[4][cpu::group_size];
  float normals[normals_per_block][cpu::group_size];
  for (std::size_t j = 0; j < point.size(); ++j) {
    if (j % normals_per_block == 0)
      cpu::primitives().random_block(stream, position, j / normals_per_block, words[0], normals[0]);
    proposal[j] += std::numbers::sqrt2 * step * normals[j % normals_per_block][chain];
  }
  return proposal;
}

TEST_F(OnDevice, DecisionsMatchADoublePrecisionOracleAfterALongWalk) {
  for (const auto& [d, m] : {std::pair{20, 40}, {100, 200}, {160, 170}}) {
    const KnownBody body(d, m);
    const Stream stream{11};
    const auto batch =
        make_test_batch(body.problem(), {descriptor_of(in_and_out), cpu::group_size, stream, {}});
    const float step = 2.0F / static_cast<float>(d);
    batch->place(body.exact_points(cpu::group_size, 5));
    batch->set_parameters({step, 1});
    std::uint64_t position = (effort() > 1 ? 2000 : 300) * effort();
    batch->advance(static_cast<std::int64_t>(position));

    int decided[2] = {};
    for (int trial = 0; trial < 60; ++trial, ++position) {
      const std::vector<float> before = batch->read(cpu::group_size);
      batch->advance(1);
      const std::vector<float> after = batch->read(cpu::group_size);
      for (int chain = 0; chain < cpu::group_size; ++chain) {
        const double gauge =
            gauge_of(body.frame(),
                     first_trial(stream, position, chain, std::span(before).subspan(chain * d, d), step));
        if (std::abs(gauge - 1) < 1e-5) continue;
        ASSERT_EQ(!std::equal(&before[chain * d], &before[chain * d] + d, &after[chain * d]), gauge < 1)
            << gauge;
        ++decided[static_cast<int>(gauge < 1)];
      }
    }
    EXPECT_GT(std::min(decided[0], decided[1]), 100);
  }
}

TEST_F(OnDevice, ReachesTiltedLawsFromTheOrigin) {
  for (const Walk walk : {in_and_out, billiard})
    for (const auto& [shaped, stage] : {std::pair{true, Stage{}}, {true, Stage{2, 0.5}}, {false, Stage{5}}}) {
      const TiltedCube cube(4, shaped, stage);
      const int chains = 500 * effort();
      const auto batch = make_test_batch(cube.problem(), {descriptor_of(walk), chains, {2}, {}});
      batch->retarget(stage);
      batch->set_parameters({walk == billiard ? 2.0F : 0.4F, walk == billiard ? 1 : 4});
      batch->advance(walk == billiard ? 10 : 80);
      EXPECT_LT(marginal_score(batch->read(chains), cube.laws), max_law_score)
          << name_of(walk) << shaped << stage.precision;
    }
}

TEST_F(OnDevice, SlicesAGaussianAlongTheAxes) {
  // One dimension makes a dense table.
  for (const int d : {1, 6}) {
    const TiltedCube cube(d, false, {3});
    const int chains = 2000 * effort();
    const auto batch = make_test_batch(cube.problem(), {descriptor_of(coordinate), chains, {2}, {}});
    batch->retarget({3});
    batch->advance(10 * d);
    // The law is symmetric, so a wrong width shows best in the sizes.
    std::vector<double> sizes;
    for (const float value : batch->read(chains)) sizes.push_back(std::abs(2 * cube.laws[0].cdf(value) - 1));
    EXPECT_LT(uniform_score(sizes), max_law_score) << d;
    EXPECT_LT(marginal_score(batch->read(chains), cube.laws), max_law_score) << d;
  }
}

TEST_F(OnDevice, KeepsExactSamplesExactInSlackCoordinates) {
  for (const auto& [d, m] : {std::pair{7, 8}, {13, 30}, {70, 75}}) {
    const KnownBody body(d, m);
    const WalkedBody walked(body, true);
    const int chains = 333 * effort();
    const std::vector<float> exact = body.exact_points(chains, 3);
    const auto batch = make_test_batch(walked.problem(), {descriptor_of(coordinate), chains, {5}, {}});
    batch->place(walked.to_walked(exact));
    // Past the first refresh of the slacks.
    const std::span<const double> rows = draw_rows(*batch, 1, 5 * d + 257);
    EXPECT_LT(body.law_score(std::vector<float>(rows.begin(), rows.end())), max_law_score) << d;
    EXPECT_GT(std::abs(rows[0] - exact[0]), 1e-4);
  }
}

// In one fixed order, sweeps would need thousands of rounds to fill the simplex's long waves.
TEST_F(OnDevice, SweepsReachTheJointLawOfASimplexFromItsCentre) {
  constexpr int d = 100;
  const Body body(simplex(d));
  const Frame frame = slack_frame(body.prepared().frame, Progress())->frame;
  const int chains = 128 * effort();
  const auto batch = make_test_batch(facets_of(frame), {descriptor_of(coordinate), chains, {5}, {}});
  batch->advance(8 * d);
  batch->record(8, 3 * d);
  Trace points{chains, d, {}};
  for (int draw = 0; draw < 8; ++draw)
    for (const float offset : mapped(frame.basis, batch->read_draw(chains, draw)))
      points.values.push_back(offset + static_cast<float>(frame.shift[points.values.size() % d]));
  EXPECT_LT(joint_law_score(points, simplex_points(d, 4096)), max_joint_score);
}

TEST_F(OnDevice, SpeedyKeepsTheJointLaw) {
  const KnownBody body(100, 150);
  const int chains = 128 * effort();
  const auto batch = make_test_batch(body.problem(), {descriptor_of(speedy), chains, {5}, {}});
  batch->place(body.exact_points(chains, 1));
  batch->set_parameters({0.02F, 256});
  batch->advance(effort() > 1 ? 200 : 4);
  const Trace ends{chains, 100, batch->read(chains)};
  EXPECT_LT(body.law_score(ends.values), max_law_score);
  EXPECT_LT(joint_law_score(ends, body.exact_points(4096, 2)), max_joint_score);
}

TEST_F(OnDevice, KeepsTiltedLawsInManyDimensions) {
  for (const auto& [walk, d] :
       {std::pair{in_and_out, 37}, {in_and_out, 129}, {billiard, 37}, {billiard, 515}}) {
    const TiltedCube cube(d, true, {});
    const int chains = (d > 500 ? 2 : 64) * effort();
    std::mt19937_64 random(4);
    std::vector<float> points;
    for (int i = 0; i < chains * d; ++i)
      points.push_back(
          static_cast<float>(cube.laws[i % d].quantile(std::generate_canonical<double, 53>(random))));
    const auto batch = make_test_batch(cube.problem(), {descriptor_of(walk), chains, {2}, {}});
    batch->place(points);
    batch->set_parameters(descriptor_of(walk)->standard_parameters(d));
    batch->advance(walk == billiard ? 2 : 100);

    const std::vector<float> ends = batch->read(chains);
    std::vector<double> uniforms;
    // Signed by the slope, so that too much or too little of it cannot cancel over the coordinates.
    for (int i = 0; i < chains * d; ++i)
      uniforms.push_back(std::abs(cube.laws[i % d].cdf(ends[i]) - (cube.slope[i % d] > 0 ? 0 : 1)));
    EXPECT_LT(uniform_score(uniforms), max_law_score) << name_of(walk) << d;
    EXPECT_LT(batch->counters().rejections, (walk == billiard ? 0.1 : 95) * chains + 1);
  }
}

// The kernels integrate the forward step out. This is the algorithm as published.
TEST_F(OnDevice, InAndOutMatchesTheLiteralAlgorithm) {
  const TiltedCube cube(2, true, {});
  const double h = 0.5;
  const int max_trials = 3;
  const int chains = 20000 * effort();
  const std::vector<float> start{0.9F, -0.6F};

  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  double queries = 0;
  double stays = 0;
  double means[2] = {};
  for (int chain = 0; chain < chains; ++chain) {
    const double y[] = {start[0] + std::sqrt(h) * normal(random), start[1] + std::sqrt(h) * normal(random)};
    double x[2] = {};
    bool inside = false;
    for (int trial = 0; trial < max_trials && !inside; ++trial, ++queries) {
      for (int j = 0; j < 2; ++j) {
        const double q = 1 + h * cube.precision[j];
        x[j] = (y[j] - h * cube.slope[j]) / q + std::sqrt(h / q) * normal(random);
      }
      inside = std::abs(x[0]) <= 1 && std::abs(x[1]) <= 1;
    }
    stays += inside ? 0 : 1;
    for (int j = 0; j < 2; ++j) means[j] += (inside ? x[j] : start[j]) / chains;
  }

  const auto batch = make_test_batch(cube.problem(), {descriptor_of(in_and_out), chains, {9}, {}});
  batch->place(start);
  batch->set_parameters({static_cast<float>(std::sqrt(h)), max_trials});
  batch->advance(1);
  const std::vector<float> ends = batch->read(chains);
  for (std::size_t i = 0; i < ends.size(); ++i) means[i % 2] -= ends[i] / static_cast<double>(chains);
  const double noise = 4.5 / std::sqrt(chains);
  EXPECT_NEAR(static_cast<double>(batch->counters().queries) / chains, queries / chains, 1.3 * noise);
  EXPECT_NEAR(static_cast<double>(batch->counters().rejections) / chains, stays / chains, 0.7 * noise);
  for (const double difference : means) EXPECT_NEAR(difference, 0, noise);
}

TEST_F(OnDevice, StaysUniformInsideABall) {
  // The ball cuts the square's corners off.
  const TiltedCube square(2, false, {});
  const double radius = 1.2;
  const auto area = [](double r) {
    return std::numbers::pi * r * r - (r > 1 ? 4 * (r * r * std::acos(1 / r) - std::sqrt(r * r - 1)) : 0);
  };
  for (const Walk walk : {in_and_out, billiard}) {
    const int chains = 1000 * effort();
    const auto batch = make_test_batch(square.problem(), {descriptor_of(walk), chains, {3}, {}});
    batch->retarget({0, 1, static_cast<float>(radius)});
    batch->set_parameters({walk == billiard ? 2.0F : 0.6F, walk == billiard ? 1 : 2});
    batch->advance(walk == billiard ? 8 : 40);
    const std::vector<float> points = batch->read(chains);
    std::vector<double> shares;
    for (std::size_t i = 0; i < points.size(); i += 2)
      shares.push_back(area(std::hypot(points[i], points[i + 1])) / area(radius));
    EXPECT_LT(uniform_score(shares), max_law_score) << name_of(walk);
    EXPECT_LT(std::ranges::max(shares), 1.001);
  }
}

}  // namespace
}  // namespace inandout::testing
