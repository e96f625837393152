#include <cmath>

#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

/// Growth is at most a third; beside it runs a loop.
Polytope growing_at(double growth) {
  Polytope model = box({growth, 0, 0, 0}, {growth, 1000, 1, 1});
  model.variables[0].objective = 1;
  model.add_equality(Vector{3, 1, -1, 0}, 0);
  return model;
}

TEST(Repair, GrowthJustPastItsOptimumGivesTheOptimalFace) {
  const Body body(growing_at(1.0 / 3 + 1e-10));
  EXPECT_EQ(body.dimension(), 1);
  EXPECT_EQ(body.polytope().variables[0].lower, 1.0 / 3);
  EXPECT_THAT(body.caveat(), AllOf(HasSubstr("moved 1 bound"), HasSubstr("x1 = "), HasSubstr("by -1e-10")));
}

TEST(Repair, TheToleranceSetsHowMuch) {
  EXPECT_EQ(Body(growing_at(1.0 / 3 + 1e-10), {}, 0).status(), Status::empty);
  EXPECT_THAT(Body(growing_at(0.33334)).diagnosis(),
              AllOf(HasSubstr("x1 = 0.33334 misses by 6.7e-06"), HasSubstr("--objective-fraction"),
                    HasSubstr("--tolerance")));
  EXPECT_EQ(Body(growing_at(0.33334), {}, 1e-5).dimension(), 1);
  for (const double bad : {-1e-9, 1.0, std::nan("")})
    EXPECT_THAT([&] { Body(cube(1), {}, bad); }, refuses("tolerance", "at least 0"));
}

TEST(Repair, ASmallBodyKeepsItsStatus) {
  EXPECT_EQ(Body(box({2e-12}, {1e-12})).status(), Status::empty);
  EXPECT_EQ(Body(box({1e-12, 0}, {2e-12, 1e-13})).dimension(), 2);
  Polytope loosely_boxed = box({0, 0}, {1000, 1000});
  loosely_boxed.add_inequality(Vector{1, 1}, 1e-12);
  loosely_boxed.add_inequality(Vector{-1, 0}, -2e-12);
  EXPECT_EQ(Body(loosely_boxed).status(), Status::empty);
}

TEST(Repair, ATraceFluxKeepsItsRange) {
  Polytope model = box({0, 1.2345678e-8, 4.4954654e-25}, {10, 2.3456789e-8, 0});
  model.add_equality(Vector{1e-8, -1, 0}, 0);
  const Body body(model);
  ASSERT_EQ(body.dimension(), 1);
  EXPECT_NEAR(body.prepared().frame.shift[0], 1.79, 0.02);
}

/// Each variable is bounded by its least and greatest value, give or take some noise.
Polytope with_noisy_ranges(const Polytope& exact, Random& random, double noise) {
  Polytope noisy = exact;
  for (std::size_t j = 0; j < exact.variables.size(); ++j)
    for (const bool upper : {false, true}) {
      Polytope problem = exact;
      problem.variables[j].objective = upper ? 1 : -1;
      restrict_objective(problem, 1);
      const double error = noise * uniform(random, -1, 1) * std::pow(10, uniform(random, -8, 0));
      (upper ? noisy.variables[j].upper : noisy.variables[j].lower) =
          (upper ? 1 : -1) * problem.constraints.back().lower + error;
    }
  return noisy;
}

TEST(Repair, NoisyRangesGiveTheBodyBack) {
  for (int seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Polytope exact = network(random, 40, 12);
    exact.variables[39].upper = 0;
    Polytope noisy = with_noisy_ranges(exact, random, 1e-9);
    // Noise that happens only to widen the body calls for no repair, so one bound is sure to miss.
    noisy.variables.push_back({"blocked", 4.4954654e-25, 0});
    const Body body(noisy);
    ASSERT_EQ(body.dimension(), Body(exact).dimension()) << body.diagnosis();
    EXPECT_LT(worst_violation(body.polytope(), body.prepared().frame), 1e-9);
  }
}

}  // namespace
}  // namespace inandout::testing
