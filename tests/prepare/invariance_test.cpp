#include <algorithm>
#include <cmath>
#include <future>

#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

constexpr int cases = 400;

/// Small whole numbers make for many degenerate vertices, and for bodies of every status.
Polytope degenerate_polytope(Random& random) {
  const auto whole = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  Polytope polytope(whole(1, 7));
  Vector inside;
  for (Variable& variable : polytope.variables) {
    inside.push_back(whole(-2, 2));
    if (whole(0, 3) > 0) variable.lower = inside.back() - whole(0, 1);
    if (whole(0, 2) > 0) variable.upper = inside.back() + whole(0, 3);
  }
  for (int rows = whole(0, 8); rows > 0; --rows) {
    Vector row(inside.size());
    for (double& coefficient : row) coefficient = whole(0, 1) * whole(-3, 3);
    const double height = dot(row, inside);
    if (whole(0, 7) == 0) {
      polytope.add_equality(row, height);
    } else {
      polytope.add_inequality(row, height + (whole(0, 15) == 0 ? -1 : whole(0, 1)));
    }
  }
  return polytope;
}

/// Rounding is good to about 1% in each direction, so the volume factors of two runs differ a little.
void expect_equivalent(const Body& body, const Polytope& image, std::optional<double> log_stretch) {
  const Body other = expect_body(image, body.status(), body.dimension());
  if (body.status() != Status::bounded || other.status() != Status::bounded) return;
  EXPECT_EQ(other.facets(), body.facets());
  if (!log_stretch) return;
  EXPECT_NEAR(other.prepared().frame.log_jacobian, body.prepared().frame.log_jacobian + *log_stretch,
              0.03 * body.dimension());
}

template <class Check>
void for_each_case(const Check& check) {
  for (int seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Polytope polytope = degenerate_polytope(random);
    EXPECT_NO_THROW(check(random, polytope, Body(polytope)));
  }
}

TEST(Invariance, CasesCoverEveryStatus) {
  std::array<int, 4> counts{};
  for_each_case(
      [&](Random&, const Polytope&, const Body& body) { ++counts[static_cast<int>(body.status())]; });
  EXPECT_THAT(counts, ::testing::Each(::testing::Ge(10)));
}

TEST(Invariance, UnderScalingAndPermutation) {
  for_each_case([](Random& random, const Polytope& polytope, const Body& body) {
    const int n = static_cast<int>(polytope.variables.size());
    std::vector<int> order = prepare::indices(n);
    std::ranges::shuffle(order, random);
    Vector map(n * n);
    double log_stretch = 0;
    for (int j = 0; j < n; ++j) {
      map[j * n + order[j]] = std::pow(10, uniform(random, -9, 9));
      log_stretch -= std::log(map[j * n + order[j]]);
    }
    Polytope image = preimage(polytope, map, Vector(n));
    std::ranges::shuffle(image.constraints, random);
    for (Constraint& row : image.constraints) {
      const double factor = std::pow(10, uniform(random, -17, 17));
      for (Term& term : row.terms) term.coefficient *= factor;
      row.lower *= factor;
      row.upper *= factor;
    }
    expect_equivalent(body, image, body.dimension() == n ? std::optional(log_stretch) : std::nullopt);
  });
}

TEST(Invariance, UnderRotationAndShift) {
  for_each_case([](Random& random, const Polytope& polytope, const Body& body) {
    const int n = static_cast<int>(polytope.variables.size());
    const Vector turn = rotation(random, n);
    expect_equivalent(body, preimage(polytope, turn, normal_vector(random, n)), 0);
  });
}

TEST(Invariance, OfANetworkUnderLargeBoundsAndOrder) {
  Random random(3);
  Polytope polytope = network(random, 200, 50);
  const Body body(polytope);
  ASSERT_GT(body.dimension(), 30);
  std::ranges::shuffle(polytope.constraints, random);
  for (Variable& flux : polytope.variables) flux.upper = 999999;
  expect_body(polytope, Status::bounded, body.dimension());
}

TEST(Invariance, OfTheBitsUnderThreadsAndConcurrentCalls) {
  Random random(4);
  for (const Polytope& polytope : {network(random, 1100, 280), random_polytope(random, 6, 9000, 3)}) {
    const auto prepare_with = [&](int threads) {
      Control control;
      control.threads = threads;
      return Body(polytope, control);
    };
    std::future<Body> alone = std::async(std::launch::async, prepare_with, 1);
    const Body shared = prepare_with(0);
    expect_same_frame(alone.get().prepared().frame, shared.prepared().frame);
  }
}

}  // namespace
}  // namespace inandout::testing
