// The search for redundant rows, on bodies with enough of them for the sieve.
#include <algorithm>
#include <array>
#include <cmath>

#include "host/prepare/dual_simplex.hpp"
#include "host/prepare/sieve.hpp"
#include "kernels/parallel.hpp"
#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

/// Each is a . x <= 1.
using PolarRows = std::vector<Vector>;

Vector with_length(Vector row, double length) {
  const double factor = length / std::sqrt(dot(row, row));
  for (double& entry : row) entry *= factor;
  return row;
}

Polytope polytope_of(const PolarRows& rows) {
  Polytope polytope(static_cast<int>(rows.front().size()));
  for (const Vector& row : rows) polytope.add_inequality(row, 1);
  return polytope;
}

std::vector<int> kept_rows(const Polytope& polytope) {
  const Body body(polytope);
  std::vector<int> kept;
  for (const auto& limit : body.prepared().limits)
    kept.push_back(limit.quantity - static_cast<int>(polytope.variables.size()));
  std::ranges::sort(kept);
  return kept;
}

/// In three dimensions, by brute force: whether the other rows leave any of a large triangle in this one's
/// plane.
bool is_facet(const PolarRows& rows, const Vector& row) {
  using Point = std::array<double, 3>;
  const Vector across = with_length({row[1], -row[0], 0}, 1e4);
  const Vector along =
      with_length({row[0] * row[2], row[1] * row[2], -row[0] * row[0] - row[1] * row[1]}, 1e4);
  std::vector<Point> polygon(3);
  for (int k = 0; k < 3; ++k)
    for (int j = 0; j < 3; ++j)
      polygon[k][j] = row[j] / dot(row, row) + std::cos(2.1 * k) * across[j] + std::sin(2.1 * k) * along[j];
  std::vector<Point> clipped;
  for (const Vector& other : rows) {
    if (&other == &row) continue;
    clipped.clear();
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      const Point& from = polygon[k];
      const Point& to = polygon[(k + 1) % polygon.size()];
      const double before = 1 - dot(other, from);
      const double after = 1 - dot(other, to);
      if (before > 0) clipped.push_back(from);
      if ((before > 0) == (after > 0)) continue;
      Point& crossing = clipped.emplace_back();
      for (int j = 0; j < 3; ++j) crossing[j] = std::lerp(from[j], to[j], before / (before - after));
    }
    polygon.swap(clipped);
    if (polygon.empty()) return false;
  }
  return true;
}

/// By the seed: Gaussian rows, rows in a thin shell, the same crowded on one side, and those of an unbounded
/// body.
PolarRows random_rows(int seed, int count) {
  Random random(seed);
  PolarRows rows;
  for (int i = 0; i < count; ++i) {
    Vector row = normal_vector(random, 3);
    if (seed % 4 == 2 && i % 50 > 0) row[0] += 5;
    if (seed % 4 == 3) row[2] = 0.3 + std::abs(row[2]);
    rows.push_back(seed % 4 == 0 ? row : with_length(row, uniform(random, 0.8, 1)));
  }
  return rows;
}

TEST(Sieve, AgreesWithClippingInSpace) {
  for (int seed = 0; seed < 4; ++seed) {
    const PolarRows rows = random_rows(seed, 13000);
    ASSERT_TRUE(prepare::favours_sieve(std::ssize(rows), 3));
    EXPECT_EQ(kept_rows(polytope_of(rows)),
              prepare::indices_where(rows.size(), [&](int i) { return is_facet(rows, rows[i]); }))
        << seed;
  }
}

// Rows tangent to a sphere are all needed, and their convex combinations are not, even those that touch the
// body.
TEST(Sieve, FindsTheFacetsAmongTheirCombinationsInASkewedBodyFarAway) {
  for (const int d : {2, 4, 7}) {
    Random random(d);
    const int facets = 30 * d;
    PolarRows rows;
    for (int i = 0; i < facets; ++i) rows.push_back(with_length(normal_vector(random, d), 1));
    for (int i = 0; i < 4200 * d; ++i) {
      Vector row = rows[random() % facets];
      const Vector& other = rows[random() % facets];
      const double share = uniform(random, 0.1, 0.9);
      const double length = i % 2 == 0 && other != row ? 1 : uniform(random, 0.5, 0.999);
      for (int j = 0; j < d; ++j) row[j] = length * std::lerp(row[j], other[j], share);
      rows.push_back(row);
    }
    Vector map = rotation(random, d);
    for (int k = 0; k < d * d; ++k) map[k] *= std::pow(10, k % d % 7 - 3);
    Vector centre(d);
    for (int j = 0; j < d; ++j) centre[j] = std::pow(10, 5 - j % 7);
    EXPECT_EQ(kept_rows(preimage(polytope_of(rows), map, centre)), prepare::indices(facets)) << d;
  }
}

TEST(Sieve, KeepsRowsThatBarelyCutAndOneOfEachSetOfCopies) {
  constexpr int d = 8;
  Random random(1);
  Polytope polytope = cube(d);
  for (int copy = 0; copy < 130; ++copy)
    for (int corner = 0; corner < 1 << d; ++corner) {
      const double scale = uniform(random, 1, 2);
      Vector row(d);
      // Noise in the last digits, so that the copies are not merged as parallel.
      for (int j = 0; j < d; ++j)
        row[j] = ((corner >> j) % 2 == 0 ? scale : -scale) * (1 + uniform(random, 0, 1e-14));
      polytope.add_inequality(row, scale * (d - (corner % 2 == 0 ? 1e-7 : 0)));
    }
  EXPECT_EQ(Body(polytope).facets(), 2 * d + (1 << d) / 2);
}

// A row's greatest height over the cube is the sum of the sizes of its entries.
TEST(DualSimplex, TellsRowsThatTouchACubeFromThoseThatBarelyCutIt) {
  constexpr int d = 5;
  prepare::Matrix cube(2 * d, d);
  cube << prepare::Matrix::Identity(d, d), -prepare::Matrix::Identity(d, d);
  Random random(3);
  for (const double radius : {3.0, 1e4, infinity}) {
    const prepare::WorkingSet set(cube, prepare::indices(2 * d), radius);
    prepare::DualSimplex simplex(set);
    for (int i = 0; i < 500; ++i) {
      const prepare::Vector row = prepare::view(normal_vector(random, d));
      const bool cuts = i % 2 == 0;
      ASSERT_NE(simplex.implies(row * ((cuts ? 1 + 1e-9 : 1) / row.lpNorm<1>()), infinity), cuts) << radius;
    }
  }
}

TEST(Sieve, LeavesFewOfManyRowsAndTheSameOnAnyNumberOfThreads) {
  Random random(2);
  const Vector entries = normal_vector(random, 4 * 30000);
  const prepare::Matrix rows = prepare::view(entries.data(), 30000, 4);
  for (const double radius : {1.0, infinity}) {
    std::vector<int> left[2];
    for (const int k : {0, 1})
      with_threads(1 + 2 * k, [&] { left[k] = prepare::sift(rows, radius, Progress()); });
    EXPECT_EQ(left[0], left[1]);
    EXPECT_LT(left[0].size(), 1000);
  }
}

}  // namespace
}  // namespace inandout::testing
