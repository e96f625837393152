#include "host/certify/plan.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "host/certify/radii.hpp"
#include "kernels/walks/certified/walker.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

using certify::Extent;
using certify::make_certificate;

TEST(Plan, ReproducesTheTableForCubes) {
  struct Row {
    int d;
    std::size_t phases;
    double scaled_h;
    int bits;
    std::int64_t iterations, last;
    double queries;
  };
  for (const Row& row :
       {Row{2, 1, 0.0625, 21, 769, 769, 3.7e3}, Row{5, 6, 0.1768, 25, 4339, 2019, 7.1e4},
        Row{10, 17, 0.125, 29, 56250, 11960, 9.7e5}, Row{20, 42, 0.0884, 33, 750085, 120905, 1.2e7},
        Row{50, 132, 0.0743, 37, 18342845, 2058175, 3.0e8},
        Row{100, 303, 0.0625, 41, 199893886, 22117197, 3.2e9}}) {
    SCOPED_TRACE(row.d);
    const Certificate plan = make_certificate({row.d, std::sqrt(row.d)}, {});
    EXPECT_EQ(plan.phases.size(), row.phases);
    EXPECT_NEAR(plan.step_size * row.d * row.d, row.scaled_h, 5e-5);
    EXPECT_EQ(plan.max_trials, std::int64_t{1} << row.bits);
    EXPECT_EQ(plan.iterations, row.iterations);
    EXPECT_EQ(plan.phases.back().iterations, row.last);
    EXPECT_NEAR(plan.expected_queries / row.queries, 1, 0.04);
  }
}

/// The law of a chain on the interval [-1, 4], cell by cell.
class GridLaw {
 public:
  explicit GridLaw(double h) : reach_(static_cast<int>(8 * std::sqrt(h) / width)), mass_(target(1)) {
    for (int k = -reach_; k <= reach_; ++k) kernel_.push_back(std::exp(-k * k * width * width / (2 * h)));
    normalise(kernel_);
  }

  /// Out to y by the kernel, and back by Bayes' rule.
  void advance(const Phase& phase) {
    const std::vector<double> prior = target(phase.precision);
    const std::vector<double> evidence = spread(prior);
    for (std::int64_t step = 0; step < phase.iterations; ++step) {
      std::vector<double> out = spread(mass_);
      for (std::size_t y = 0; y < out.size(); ++y) out[y] /= evidence[y];
      for (int x = 0; x < cells; ++x)
        mass_[x] = prior[x] * std::inner_product(kernel_.begin(), kernel_.end(), out.begin() + x, 0.0);
    }
  }

  double warmness(double precision) const {
    const std::vector<double> law = target(precision);
    double most = 0;
    for (int x = 0; x < cells; ++x) most = std::max(most, mass_[x] / law[x]);
    return most;
  }

 private:
  static constexpr int cells = 250;
  static constexpr double width = 5.0 / cells;

  static void normalise(std::vector<double>& values) {
    const double sum = std::reduce(values.begin(), values.end());
    for (double& value : values) value /= sum;
  }

  static std::vector<double> target(double precision) {
    std::vector<double> law(cells);
    for (int x = 0; x < cells; ++x) law[x] = std::exp(-precision * std::pow((x + 0.5) * width - 1, 2) / 2);
    normalise(law);
    return law;
  }

  std::vector<double> spread(const std::vector<double>& law) const {
    std::vector<double> out(cells + 2 * reach_);
    for (int x = 0; x < cells; ++x)
      for (std::size_t k = 0; k < kernel_.size(); ++k) out[x + k] += law[x] * kernel_[k];
    return out;
  }

  int reach_;
  std::vector<double> mass_, kernel_;
};

TEST(Plan, BringsAGridDensityWithinEpsilon) {
  for (const bool talk : {false, true})
    for (const double epsilon : {0.1, 0.005}) {
      CertifyOptions options;
      options.epsilon = epsilon;
      options.talk_schedule = talk;
      const Certificate plan = make_certificate({1, 4}, options);
      GridLaw law(plan.step_size);
      EXPECT_GT(law.warmness(0), 2);
      for (const Phase& phase : plan.phases) {
        EXPECT_LE(law.warmness(phase.precision), phase.warmness);
        law.advance(phase);
      }
      EXPECT_LE(law.warmness(0) / (1 - plan.failure), std::exp(epsilon));
    }
}

TEST(Plan, TakesTheTalksShortStridesOnRequest) {
  CertifyOptions options;
  options.talk_schedule = true;
  const Certificate talk = make_certificate({10, 5}, options);
  EXPECT_DOUBLE_EQ(talk.phases.front().precision, 10 / 1.1);
  EXPECT_LE(talk.phases.rbegin()[1].precision, 1.0 / 25);
  EXPECT_GT(talk.phases.rbegin()[2].precision, 1.0 / 25);
  for (const Phase& phase : talk.phases) EXPECT_LE(phase.warmness, 1.25 * std::exp(0.5));
  EXPECT_GT(talk.expected_queries, make_certificate({10, 5}, {}).expected_queries);
}

TEST(Plan, TruncatesOnlyWhereThatPays) {
  EXPECT_EQ(make_certificate({5, 5, 2.3}, {}).truncation_radius, infinity);
  const Certificate plan = make_certificate({100, 100, 10}, {});
  EXPECT_LT(plan.expected_queries, make_certificate({100, 100}, {}).expected_queries / 3);
  EXPECT_GE(plan.truncated_share * (1 + 1e-12), std::exp(1 - plan.truncation_radius / 10));
  EXPECT_GT(std::exp(plan.epsilon) * (1 - plan.failure) * (1 - plan.truncated_share), 1);
}

TEST(Radii, AreTightWhereTheyAreKnown) {
  // A rotated cube, and a product of two hexagons.
  EXPECT_NEAR(certify::prove_extent(KnownBody(9, 18).frame(), Progress()).outer_radius, 3.02, 0.02);
  EXPECT_NEAR(certify::prove_extent(KnownBody(4, 12).frame(), Progress()).outer_radius, 1.85, 0.22);
  const Extent extent = certify::prove_extent(KnownBody(12, 13).frame(), Progress());
  EXPECT_NEAR(extent.outer_radius, 12, 1e-6);
  EXPECT_NEAR(extent.rms_radius, 12 / std::sqrt(14), 1e-6);
}

TEST(Radii, HoldEveryVertexOfARandomPolygon) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform;
  for (int polygon = 0; polygon < 30; ++polygon) {
    Frame frame;
    frame.dimension = 2;
    const int sides = 4 + polygon % 5;
    for (int side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * (side + 0.7 * uniform(random)) / sides;
      frame.normals.insert(frame.normals.end(), {std::cos(angle), std::sin(angle)});
      frame.offsets.push_back(1 + 2 * uniform(random));
    }
    double furthest = 0;
    for (double angle = 0; angle < 6.284; angle += 1e-3) {
      double gauge = 0;
      for (int i = 0; i < sides; ++i)
        gauge = std::max(
            gauge, (frame.normals[2 * i] * std::cos(angle) + frame.normals[2 * i + 1] * std::sin(angle)) /
                       frame.offsets[i]);
      furthest = std::max(furthest, 1 / gauge);
    }
    const double radius = certify::prove_extent(frame, Progress()).outer_radius;
    EXPECT_GE(radius, furthest);
    EXPECT_LT(radius, 1.5 * furthest);
  }
}

TEST(PreciseNormals, AreRightToTheLastBitsOutToNineSigma) {
  for_each_instruction_set([] {
    std::mt19937_64 random(1);
    for (int shift = 0; shift < 64 * 20; ++shift) {
      std::uint64_t words[double_lanes] = {0};
      for (std::uint64_t& word : std::span(words).subspan(1)) word = random() >> (shift % 64);
      double normals[2][double_lanes];
      precise_normals(words, normals[0]);
      for (int lane = 0; lane < double_lanes; ++lane) {
        const double radius = std::sqrt(-2 * std::log((static_cast<double>(words[lane]) + 0.5) * 0x1p-64));
        const double angle =
            static_cast<double>(static_cast<std::int64_t>(words[lane] * 0x9e3779b97f4a7c15)) * 0x1p-63 *
            std::numbers::pi;
        ASSERT_NEAR(normals[0][lane], radius * std::cos(angle), 2e-15 * radius);
        ASSERT_NEAR(normals[1][lane], radius * std::sin(angle), 2e-15 * radius);
      }
      ASSERT_GT(normals[0][0], 9.4);
    }
  });
}

}  // namespace
}  // namespace inandout::testing
