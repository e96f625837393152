// Pins the work behind an effective sample, so that a loss in planning, tuning or thinning fails.
#include <gtest/gtest.h>

#include "host/bench/known_body.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/random_facets.hpp"
#include "tests/support/seeded.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::testing {
namespace {

/// The geometric mean over some seeds.
double queries_per_sample(const Polytope& polytope, Walk walk, const Target& target = Uniform()) {
  constexpr int seeds = 6;
  const Body body(polytope);
  double sum = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    auto options = seeded<SampleOptions>(seed);
    options.walk = walk;
    options.target = target;
    const SampleReport report = sample(body, 4096, options).report;
    sum += std::log(static_cast<double>(report.oracle_queries) / report.ess);
  }
  return std::exp(sum / seeds);
}

/// A gain must be pinned too, or it could be lost again unseen.
void expect_near(double queries, double pinned, std::string_view what) {
  EXPECT_NEAR(queries / pinned, 1, 0.2) << what << " takes " << queries << " queries for an effective sample";
}

TEST(Tuning, KeepsEachWalksQueriesPerEffectiveSample) {
  struct Pinned {
    Walk walk;
    double in_cube, in_simplex;
  };
  using enum Walk;
  for (const auto& [walk, in_cube, in_simplex] : {Pinned{automatic, 10.2, 36},
                                                  {in_and_out, 89, 314},
                                                  {billiard, 7.8, 22},
                                                  {hit_and_run, 44, 134},
                                                  {ball, 83, 286},
                                                  {speedy, 730, 1420}}) {
    expect_near(queries_per_sample(KnownBody(10, 20).polytope(), walk), in_cube, name_of(walk));
    expect_near(queries_per_sample(KnownBody(10, 11).polytope(), walk), in_simplex, name_of(walk));
  }
}

TEST(Tuning, KeepsTheDefaultsQueriesOnLargerBodiesAndOtherTargets) {
  expect_near(queries_per_sample(simplex(100), Walk::automatic), 405, "a simplex");
  expect_near(queries_per_sample(random_facets(20, 400, 1), Walk::automatic), 14.9, "a dense body");
  expect_near(queries_per_sample(box(20, 0, infinity), Walk::automatic, Gaussian()), 13.6, "an orthant");
}

}  // namespace
}  // namespace inandout::testing
