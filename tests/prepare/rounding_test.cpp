#include <algorithm>
#include <cmath>

#include "host/prepare/factorisations.hpp"
#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;

TEST(Rounding, ASkewedBoxFarAwayBecomesACube) {
  Random random(1);
  constexpr int d = 13;
  Vector map = rotation(random, d);
  for (int j = 0; j < d; ++j)
    for (double& entry : std::span(map).subspan(j * d, d)) entry *= std::pow(10, (j - 6) / 2.0);
  const Body body = expect_body(preimage(cube(d), map, Vector(d, 1e3)), Status::bounded, d);
  EXPECT_THAT(body.prepared().frame.offsets, Each(DoubleNear(1, 0.01)));
  EXPECT_NEAR(body.prepared().frame.log_jacobian, 0, 0.01 * d);
}

TEST(Rounding, ABoxStaysAlignedWithTheAxes) {
  const Body body = expect_body(box({0, -1e5, 7}, {1e-3, 1e5, 9}), Status::bounded, 3);
  EXPECT_EQ(std::ranges::count(body.prepared().frame.normals, 0), 12);
}

// The ball inscribed in the simplex of n weights has the radius 1 / sqrt(n (n - 1)).
TEST(Rounding, TheJacobianIsEuclideanWithinTheHull) {
  constexpr int n = 9;
  const Body body = expect_body(simplex(n), Status::bounded, n - 1);
  EXPECT_NEAR(body.prepared().frame.log_jacobian, -(n - 1) * std::log(n * (n - 1)) / 2, 0.01 * n);
}

TEST(Rounding, TheJacobianIsThatOfTheBasis) {
  Random random(2);
  const Body body(network(random, 60, 12));
  const Frame& frame = body.prepared().frame;
  EXPECT_NEAR(prepare::ColumnSpace(prepare::basis_of(frame)).log_volume, frame.log_jacobian, 1e-9);
}

TEST(Rounding, ManyRowsOnOneSideDoNotMoveTheEllipsoid) {
  Polytope polytope = cube(2);
  for (int k = 1; k <= 300; ++k) {
    const double angle = k * 1e-3;
    polytope.add_inequality(Vector{std::cos(angle), std::sin(angle)}, 1);
  }
  const Body body = expect_body(polytope, Status::bounded, 2);
  const Frame& frame = body.prepared().frame;
  EXPECT_EQ(frame.facets(), 304);
  EXPECT_EQ(std::ranges::min(frame.offsets), 1);
  EXPECT_NEAR(frame.log_jacobian, 0, 0.03);
}

// They push the analytic centre deep into the opposite corner.
TEST(Rounding, NorDoThousandsThatRoundOffOneCorner) {
  for (const int d : {3, 10}) {
    Random random(5);
    Polytope polytope = cube(d);
    for (int i = 0; i < 5000; ++i) {
      Vector row = normal_vector(random, d);
      for (double& entry : row) entry = std::abs(entry);
      polytope.add_inequality(row, 0.9 * dot(row, Vector(d, 1)) + 0.1 * std::sqrt(dot(row, row)));
    }
    EXPECT_NEAR(Body(polytope).prepared().frame.log_jacobian, 0, 0.02 * d) << d;
  }
}

TEST(Redundancy, RowsThatOnlyTouchOrRepeatAreRemoved) {
  Random random(3);
  Polytope polytope = cube(4);
  polytope.add_inequality(Vector{1, 1, 0, 0}, 2);
  polytope.add_inequality(Vector{1, 1, 1, 1}, 4);
  polytope.add_inequality(Vector{0, 3, 0, 0}, 3);
  polytope.add_inequality(Vector{0, 0, -7, 0}, 7);
  polytope.add_inequality(Vector{-1, 1, 1, 1}, 5);
  EXPECT_EQ(Body(polytope).facets(), 8);
  EXPECT_EQ(Body(preimage(polytope, rotation(random, 4), Vector(4, 1))).facets(), 8);
  polytope.add_inequality(Vector{-1, -1, -1, -1}, 4 - 1e-7);
  EXPECT_EQ(Body(polytope).facets(), 9);
}

TEST(Redundancy, AlsoInAnUnboundedBody) {
  Polytope polytope = orthant(3);
  polytope.add_inequality(Vector{-1, -2, 0}, 0);
  polytope.add_inequality(Vector{1e-7, 0, -1}, 1);
  EXPECT_EQ(expect_body(polytope, Status::unbounded, 3).facets(), 4);
}

// In a chain x1 <= x2 <= ... of numbers from 0 to 1, only neighbours and the two ends give facets.
TEST(Redundancy, AmongSparseRows) {
  constexpr int d = 64;
  Polytope chain = box(Vector(d, 0), Vector(d, 1));
  for (int i = 0; i < d; ++i)
    for (int j = i + 1; j < std::min(d, i + 8); ++j)
      chain.constraints.push_back({"", {{i, 1}, {j, -1}}, -infinity, 0});
  EXPECT_EQ(expect_body(chain, Status::bounded, d).facets(), d + 1);
}

// In the plane, a line is a facet if the others leave a stretch of it.
TEST(Redundancy, AgreesWithClippingInThePlane) {
  Random random(4);
  const Polytope polygon = random_polytope(random, 2, 3000, 1.01);
  int facets = 0;
  for (const Constraint& line : polygon.constraints) {
    const double a = line.terms[0].coefficient;
    const double b = line.terms[1].coefficient;
    double low = -infinity;
    double high = infinity;
    for (const Constraint& other : polygon.constraints) {
      if (&other == &line) continue;
      const double rate = a * other.terms[1].coefficient - b * other.terms[0].coefficient;
      const double room =
          other.upper -
          line.upper * (a * other.terms[0].coefficient + b * other.terms[1].coefficient) / (a * a + b * b);
      if (rate > 0) high = std::min(high, room / rate);
      if (rate < 0) low = std::max(low, room / rate);
    }
    facets += low < high;
  }
  EXPECT_EQ(expect_body(polygon, Status::bounded, 2).facets(), facets);
}

}  // namespace
}  // namespace inandout::testing
