// The billiard where its trajectories leave facets out.
#include "kernels/walks/billiard/screening.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "tests/kernels/bodies.hpp"
#include "tests/kernels/device.hpp"

namespace inandout::testing {
namespace {

using Point = std::array<double, 3>;

/// A prism of height 2 over a regular polygon about the unit circle, with so many sides that it is a
/// cylinder.
struct Cylinder {
  static constexpr int sides = 601;
  Frame frame;
  std::vector<double> precision, slope;
  Stage stage;

  Cylinder(std::vector<double> precisions, std::vector<double> slopes, const Stage& cooled)
      : precision(std::move(precisions)), slope(std::move(slopes)), stage(cooled) {
    frame.dimension = 3;
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      frame.normals.insert(frame.normals.end(), {std::cos(angle), std::sin(angle), 0});
    }
    frame.normals.insert(frame.normals.end(), {0, 0, 1, 0, 0, -1});
    frame.offsets.assign(sides + 2, 1);
  }

  Problem problem() const {
    Problem problem = facets_of(frame);
    problem.precision = precision;
    problem.slope = slope;
    return problem;
  }

  /// By rejection.
  std::vector<Point> exact_points(std::size_t count) const {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> uniform(-1, 1);
    std::vector<Point> points;
    while (points.size() < count) {
      const Point z{uniform(random), uniform(random), uniform(random)};
      const double norm = std::hypot(z[0], z[1], z[2]);
      double potential = stage.precision * norm * norm / 2;
      for (std::size_t j = 0; j < slope.size(); ++j)
        potential += precision[j] * z[j] * z[j] / 2 + slope[j] * z[j] + std::abs(slope[j]);
      if (std::hypot(z[0], z[1]) < 1 && norm < stage.radius &&
          std::abs(uniform(random)) < std::exp(-potential))
        points.push_back(z);
    }
    return points;
  }
};

std::vector<Cylinder> every_kind_of_law() {
  return {{{}, {}, {}},
          {{}, {}, {.precision = 2}},
          {{}, {}, {.radius = 1.2F}},
          {{0, 0, 0}, {1.5, 0, -0.5}, {}},
          {{2, 0, 1}, {0, -1, 0}, {.precision = 0.5}}};
}

/// Walks from the origin, and checks the marginals, the radius, and the share of the chains next to the wall.
void expect_exact(const Cylinder& cylinder, Batch& batch, int steps) {
  batch.retarget(cylinder.stage);
  batch.set_parameters({2, 1});
  batch.advance(steps);
  EXPECT_GT(batch.counters().rejections, 0U);
  const std::vector<float> ends = batch.read(batch.chains());
  constexpr std::size_t references = 100000;
  const std::vector<Point> exact = cylinder.exact_points(references);
  const double chains = batch.chains();
  constexpr int radius = 3;
  for (int feature = 0; feature <= radius; ++feature) {
    const auto value = [&](const auto* z) -> double {
      return feature == radius ? std::hypot(z[0], z[1]) : z[feature];
    };
    std::vector<double> sorted;
    for (const Point& z : exact) sorted.push_back(value(z.data()));
    std::ranges::sort(sorted);
    std::vector<double> ranks;
    for (std::size_t i = 0; i < ends.size(); i += 3) {
      ASSERT_LT(value(&ends[i]), 1.0001);
      ranks.push_back(
          static_cast<double>(std::ranges::lower_bound(sorted, value(&ends[i])) - sorted.begin()) /
          references);
    }
    EXPECT_LT(uniform_score(ranks, 1 + chains / references), max_law_score) << feature;
    constexpr double shell = 0.02;
    EXPECT_NEAR(std::ranges::count_if(ranks, [](double rank) { return rank > 1 - shell; }), shell * chains,
                4.5 * std::sqrt(shell * chains))
        << feature;
  }
}

TEST_F(OnDevice, ScreenedBilliardReachesEveryKindOfLaw) {
  for (const Cylinder& cylinder : every_kind_of_law()) {
    EXPECT_LT(split_facets(cylinder.problem()).followed(cylinder.problem()).facets(), Cylinder::sides / 3);
    const int chains = 1000 * std::min(effort(), 20);
    const auto batch = make_test_batch(cylinder.problem(), {descriptor_of(Walk::billiard), chains, {2}, {}});
    expect_exact(cylinder, *batch, 8);
    EXPECT_LT(batch->counters().rejections, 0.06 * 8 * chains);
  }
}

// With a triangle for the circle, and no lid, about half of the steps are rejected.
TEST(Screening, KeepsTheLawWhateverIsLeftOut) {
  for (const Cylinder& cylinder : every_kind_of_law()) {
    FacetSplit split;
    for (int facet = 0; facet < cylinder.frame.facets(); ++facet) {
      std::vector<double>& rows = facet % 201 == 0 ? split.normals : split.checked;
      std::copy_n(&cylinder.frame.normals[3 * facet], 3, std::back_inserter(rows));
    }
    split.offsets.assign(3, 1);
    const Problem problem = cylinder.problem();
    const auto batch =
        make_host_batch(problem, {descriptor_of(Walk::billiard), 8000, {2}, {}},
                        cpu::make_split_billiard(problem, split), "", cpu_policy(problem, walks::billiard));
    expect_exact(cylinder, *batch, 100);
  }
}

TEST(Screening, LeavesNothingOutWhereEveryFacetIsOftenHit) {
  for (const auto& [d, m] : {std::pair{20, 40}, {100, 800}})
    EXPECT_TRUE(split_facets(KnownBody(d, m).problem()).checked.empty()) << d;
}

// A frame that does not hold the unit ball is not screened, so these sizes reach the kernels for many facets.
TEST_F(OnDevice, BilliardKeepsExactSamplesExactAmongThousandsOfFollowedFacets) {
  for (const auto& [d, m] : {std::pair{8, 5000}, {4, 9000}}) {
    const KnownBody body(d, m);
    const std::vector<double> offsets(m, 1 - 1e-5);
    Problem problem = body.problem();
    problem.offsets = offsets;
    ASSERT_TRUE(split_facets(problem).checked.empty());
    const int chains = 101 * effort();
    const auto batch = make_test_batch(problem, {descriptor_of(Walk::billiard), chains, {7}, {}});
    batch->place(body.exact_points(chains, 3));
    batch->set_parameters({2, 1});
    batch->advance(1);
    EXPECT_LT(body.law_score(batch->read(chains)), max_law_score);
    EXPECT_LT(batch->counters().rejections, chains / 20);
  }
}

}  // namespace
}  // namespace inandout::testing
