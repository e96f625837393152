#include <array>
#include <random>

#include "host/prepare/matrix.hpp"
#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"
#include "tests/kernels/device.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {

std::unique_ptr<Batch> make_test_batch(const Problem& problem, const BatchSpec& spec) {
  return make_cpu_batch(problem, spec);
}
std::string why_absent() { return {}; }
int effort() { return 12; }

namespace {

struct RandomBlock {
  std::uint32_t words[4][cpu::group_size];
  float normals[normals_per_block][cpu::group_size];

  RandomBlock(const Stream& stream, std::uint64_t position, std::uint32_t block) {
    cpu::primitives().random_block(stream, position, block, words[0], normals[0]);
  }
  std::array<std::uint32_t, 4> of(int chain) const {
    return {words[0][chain], words[1][chain], words[2][chain], words[3][chain]};
  }
};

TEST(Philox, GivesThePublishedAnswers) {
  for_each_instruction_set([] {
    EXPECT_EQ(RandomBlock({0, 0, Purpose::pilot}, 0, 0).of(0),
              (std::array<std::uint32_t, 4>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    // The digits of pi, in lane 3.
    const Stream stream{0x299f31d0a4093822, 0x13198a2e - 3, Purpose::pilot, 0x037};
    EXPECT_EQ(RandomBlock(stream, 0x85a308d3243f6a88, 0x7344).of(3),
              (std::array<std::uint32_t, 4>{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  });
}

TEST(Normals, FollowTheirLawIntoTheTails) {
  for_each_instruction_set([] {
    std::vector<double> uniforms;
    double fourth = 0;
    double paired_squares = 0;
    for (std::uint64_t position = 0; position < 8192; ++position) {
      const RandomBlock block({5}, position, 0);
      for (int i = 0; i < normals_per_block; ++i)
        for (int lane = 0; lane < cpu::group_size; ++lane) {
          uniforms.push_back(normal_cdf(block.normals[i][lane]));
          fourth += std::pow(block.normals[i][lane], 4);
          paired_squares += std::pow(block.normals[i][lane] * block.normals[i ^ 1][lane], 2);
        }
    }
    const auto count = static_cast<double>(uniforms.size());
    EXPECT_LT(uniform_score(uniforms), max_law_score);
    EXPECT_NEAR(fourth / count, 3, 0.04);
    EXPECT_NEAR(paired_squares / count, 1, 0.016);
  });
}

// Points within a few rounding errors of a facet are where single precision cannot be trusted.
TEST(MapBack, LeavesNoPointOutsideAndHardlyMovesAny) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  for_each_instruction_set([&] {
    const int d = 1 + static_cast<int>(random() % 90);
    const KnownBody body(d, d == 1 ? 2 : d + 1 + static_cast<int>(random() % 99));
    const auto facets = prepare::normals_of(body.frame());
    const auto gauge = [&](auto point) {
      return (facets * prepare::view(std::vector<double>(point, point + d))).maxCoeff();
    };
    constexpr int chains = 1001;
    std::vector<float> points = body.exact_points(chains, 1);
    for (auto point = points.begin(); point != points.end(); point += d) {
      const double factor = (1 + 1e-7 * normal(random)) / gauge(point);
      for (float& value : std::span(point, d)) value = static_cast<float>(value * factor);
    }
    const auto batch = make_cpu_batch(body.problem(), {descriptor_of(Walk::ball), chains, {}, {}});
    batch->place(points);
    const std::span<const double> rows = draw_rows(*batch, 1, 0);
    for (std::size_t i = 0; i < rows.size(); i += d) {
      ASSERT_LE(gauge(&rows[i]), 1 + 1e-14);
      ASSERT_LT(gauge(&points[i]) - gauge(&rows[i]), 3e-6);
      for (std::size_t j = i; j < i + d; ++j)
        ASSERT_NEAR(rows[j], points[j], 3e-6 * std::max(1.0F, std::abs(points[j])));
    }
  });
}

TEST_P(EachKernel, IsExactOnEveryInstructionSet) {
  for_each_instruction_set([&] {
    const auto batch = started(make_cpu_batch, 500);
    batch->advance(2 * steps());
    EXPECT_LT(body_.law_score(batch->read(500)), max_law_score);
  });
}

TEST_P(EachKernel, DoesNotDependOnTheThreadCount) {
  std::vector<float> ends[2];
  for (const int threads : {1, 2})
    with_threads(threads, [&] {
      const auto batch = started(make_cpu_batch, 70);
      batch->advance(steps());
      ends[threads - 1] = batch->read(70);
    });
  EXPECT_EQ(ends[0], ends[1]);
}

}  // namespace
}  // namespace inandout::testing
