#include <cmath>

#include "host/prepare/frame.hpp"
#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

void expect_fixed(const Body& body, int variable, double value) {
  const Frame& frame = body.prepared().frame;
  EXPECT_EQ(frame.shift[variable], value);
  for (int k = 0; k < frame.dimension; ++k) EXPECT_EQ(frame.basis[variable * frame.dimension + k], 0);
}

/// The part of the cube where x + y + z is from 1 to 1 + width.
Polytope slab(double width) {
  Polytope polytope = cube(3);
  polytope.add_inequality(Vector{1, 1, 1}, 1 + width);
  polytope.add_inequality(Vector{-1, -1, -1}, -1);
  return polytope;
}

TEST(Hull, TwoInequalitiesMakeAnEquality) {
  const Body body = expect_body(slab(0), Status::bounded, 2);
  EXPECT_EQ(body.facets(), 3);
  EXPECT_EQ(body.caveat(), "");
}

TEST(Hull, EqualitiesMakeInequalitiesTight) {
  Polytope polytope = simplex(4);
  polytope.add_inequality(Vector{-1, -1, 0, 0}, -1);
  const Body body = expect_body(polytope, Status::bounded, 1);
  expect_fixed(body, 2, 0);
  expect_fixed(body, 3, 0);
}

TEST(Hull, PinnedVariablesHaveTheirStatedValues) {
  Polytope polytope = box({0, 0, 0, 0.7}, {0.1, 0.2, 1, 0.7});
  polytope.add_equality(Vector{1, 1, 0, 0}, 0.3);
  const Body body = expect_body(polytope, Status::bounded, 1);
  expect_fixed(body, 0, 0.1);
  expect_fixed(body, 1, 0.2);
  expect_fixed(body, 3, 0.7);
}

TEST(Hull, DependentEqualitiesCountOnce) { expect_body(birkhoff(6), Status::bounded, 25); }

TEST(Hull, RepeatedTermsAreSummed) {
  Polytope polytope = cube(2);
  polytope.constraints.push_back({"", {{1, 0.1}, {0, 1}, {1, 0.2}, {1, -0.3}}, 0.5, 0.5});
  expect_fixed(expect_body(polytope, Status::bounded, 1), 0, 0.5);
}

TEST(Hull, RowsWithoutTermsHoldOrNot) {
  Polytope polytope = cube(2);
  polytope.add_inequality(Vector{0, 0}, 0);
  polytope.add_equality(Vector{0, 0}, 0);
  expect_body(polytope, Status::bounded, 2);
  polytope.add_inequality(Vector{0, 0}, -1e-30);
  EXPECT_THAT(expect_body(polytope, Status::empty, -1).diagnosis(), HasSubstr("row 3 cannot hold"));
}

TEST(Hull, FindsAPoint) {
  Polytope polytope = box({1, 2}, {5, 5});
  polytope.add_inequality(Vector{1, 1}, 3);
  EXPECT_EQ(expect_body(polytope, Status::point, 0).prepared().frame.shift, (Vector{1, 2}));
}

TEST(Hull, KeepsWidthsOfEveryScale) {
  Polytope polytope = box({2e-9, 2, 2e9, 0}, {3e-9, 3, 3e9, 1e-9});
  polytope.add_inequality(Vector{1, 1, 1, 1}, 1e10);
  const Body body = expect_body(polytope, Status::bounded, 4);
  EXPECT_NEAR(body.prepared().frame.log_jacobian, std::log(1e-9 / 16), 0.04);
}

TEST(Hull, KeepsATinyDifferenceOfLargeFluxes) {
  Polytope polytope = box({0, 0, 0, 0}, {1e-6, 999999, 999999, 1});
  polytope.add_equality(Vector{1, 1, -1, 0}, 0);
  polytope.add_equality(Vector{1, 0, 0, -1}, 0);
  expect_body(polytope, Status::bounded, 2);
}

TEST(Hull, TakesHugeCoefficients) {
  Polytope polytope = orthant(3);
  polytope.add_inequality(Vector{123456789012345678.0, 2e17, 3}, 1e17);
  EXPECT_EQ(expect_body(polytope, Status::bounded, 3).facets(), 4);
}

TEST(Hull, ThinSlabsKeepTheirDimension) {
  for (const double width : {1e-6, 1e-9, 1e-12})
    EXPECT_EQ(expect_body(slab(width), Status::bounded, 3).caveat(), "");
}

TEST(Hull, ALongNeedleIsBounded) {
  Polytope polytope(2);
  polytope.add_inequality(Vector{-1, 0}, 0);
  polytope.add_inequality(Vector{1, -1}, 0);
  polytope.add_inequality(Vector{-1 + 1e-10, 1}, 1);
  expect_body(polytope, Status::bounded, 2);
}

TEST(Hull, SaysWhenAGapIsWithinRounding) {
  for (const double width : {4e-15, -4e-15})
    EXPECT_THAT(expect_body(slab(width), Status::bounded, 2).caveat(),
                AllOf(HasSubstr("cannot decide the dimension"), HasSubstr("row 1"), HasSubstr("row 2")));
  EXPECT_THAT(expect_body(box({0, 1}, {1, 1 + 4e-15}), Status::bounded, 1).caveat(), HasSubstr("x2"));
}

TEST(Hull, SaysWhenEqualitiesAreDependentWithinRounding) {
  Polytope polytope = cube(3);
  polytope.add_equality(Vector{1, 1, 1}, 0);
  polytope.add_equality(Vector{1, 1, 1 + 1e-14}, 0);
  EXPECT_THAT(expect_body(polytope, Status::bounded, 2).caveat(), HasSubstr("cannot decide the dimension"));
}

// The plane passes through the origin but the body lies away from it, so its two bounds are rounding alone.
TEST(Hull, APairOfRowsWhoseBoundsCancelledIsAnEquality) {
  constexpr int d = 6;
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Polytope flat = cube(d);
    flat.constraints.push_back({"", {{0, 1}}, -infinity, 0});
    flat.constraints.push_back({"", {{0, -uniform(random, 0.1, 10)}}, -infinity, 0});
    const Vector turn = rotation(random, d);
    Vector centre = normal_vector(random, d);
    centre[0] = 0;
    centre = prepare::to_vector(prepare::view(turn.data(), d, d).transpose() * prepare::view(centre));
    expect_body(preimage(flat, turn, centre), Status::bounded, d - 1);
    flat.constraints.back().upper = -1e-9;
    expect_body(preimage(flat, turn, centre), Status::empty, -1);
  }
}

TEST(Hull, RefusesASlabThatHoldsNoDoubles) {
  Polytope polytope = box({1, 1}, {2, 2});
  polytope.constraints.push_back({"gap", {{0, 1}, {1, -1}}, 0, 1e-17});
  EXPECT_THAT([&] { Body{polytope}; }, refuses("cannot decide the dimension", "gap"));
}

TEST(Hull, RefusesAMapThatLeavesAnEquality) {
  const Polytope segment = simplex(2);
  const auto verifying = [&](double error) {
    return [&, error] {
      prepare::verify_equalities(segment, prepare::ranges_of(segment), Vector{0.5, 0.5},
                                 prepare::Matrix{{0.5}, {error - 0.5}});
    };
  };
  EXPECT_NO_THROW(verifying(1e-12)());
  EXPECT_THAT(verifying(1e-7), refuses("cannot decide the dimension", "row 1"));
}

TEST(Hull, NamesTheConflictAlone) {
  Polytope polytope = box({1, -5, 0, 0}, {5, 5, 1, 1});
  polytope.add_inequality(Vector{0, 0, 1, 1}, 1);
  polytope.add_equality(Vector{1, -1, 0, 0}, 0);
  polytope.add_inequality(Vector{0, 1, 1, 0}, 0.5);
  EXPECT_THAT(expect_body(polytope, Status::empty, -1).diagnosis(),
              HasSubstr("x1 >= 1, row 3, x3 >= 0 and row 2 cannot all hold; x1 >= 1 misses by 0.5"));
  EXPECT_THAT(Body(box({2}, {1})).diagnosis(), HasSubstr("x1 >= 2 and x1 <= 1 cannot both hold"));
  EXPECT_THAT(Body(slab(-1e-10), {}, 0).diagnosis(), HasSubstr("--tolerance from 0 to over 5e-11"));
}

TEST(Hull, NamesAVariableWithoutEnd) {
  EXPECT_THAT(expect_body(box({0, 0}, {1, infinity}), Status::unbounded, 2).diagnosis(),
              AllOf(HasSubstr("x2 can grow without limit"), HasSubstr("--default-bound")));
  EXPECT_THAT(expect_body(box({-infinity, 3}, {1, 3}), Status::unbounded, 1).diagnosis(),
              HasSubstr("x1 can fall without limit"));
  EXPECT_THAT(expect_body(box({0, -infinity}, {1, infinity}), Status::unbounded, 2).diagnosis(),
              HasSubstr("x2"));
  EXPECT_EQ(expect_body(Polytope(3), Status::unbounded, 3).facets(), 0);
}

TEST(Hull, DenseBodiesGetTheSameAnswers) {
  Random random(1);
  constexpr int d = 110;
  const Vector turn = rotation(random, d);
  const auto turned = [&](const Polytope& polytope) { return preimage(polytope, turn, Vector(d, 3)); };
  expect_body(turned(cube(d)), Status::bounded, d);
  expect_body(turned(orthant(d)), Status::unbounded, d);
  Polytope beam = cube(d);
  beam.variables[0].upper = infinity;
  expect_body(turned(beam), Status::unbounded, d);
  beam.variables[0].lower = -infinity;
  expect_body(turned(beam), Status::unbounded, d);
  Polytope flat = cube(d);
  flat.constraints.push_back({"", {{0, 1}, {1, 1}, {2, 1}}, 3, infinity});
  expect_body(turned(flat), Status::bounded, d - 3);
  flat.constraints.back().lower = 3.001;
  expect_body(turned(flat), Status::empty, -1);
}

// The origin is far outside, so the tableau fills in while the simplex method looks for the body.
TEST(Hull, SparseBodiesThatFillInKeepTheirHiddenEqualities) {
  Random random(2);
  constexpr int d = 120;
  Polytope polytope = box(Vector(d, 0), Vector(d, 20));
  for (int i = 0; i < 6 * d; ++i) {
    Vector row(d);
    for (int k = 0; k < 4; ++k) row[random() % d] = static_cast<double>(random() % 19) - 9;
    const double height = dot(row, Vector(d, 10));
    polytope.add_inequality(row, height + (i < 5 ? 0 : 10));
    for (double& coefficient : row) coefficient = -coefficient;
    if (i < 5) polytope.add_inequality(row, -height);
  }
  expect_body(polytope, Status::bounded, d - 5);
}

TEST(Input, BadNumbersAndIndicesAreRefusedByName) {
  const auto preparing = [](const Constraint& constraint) {
    return [constraint] {
      Polytope polytope = cube(2);
      polytope.constraints.push_back(constraint);
      Body{polytope};
    };
  };
  EXPECT_THAT(preparing({"odd", {{1, NAN}}, 0, 1}), refuses("odd", "nan", "x2"));
  EXPECT_THAT(preparing({"odd", {{1, infinity}}, 0, 1}), refuses("odd", "inf", "x2"));
  EXPECT_THAT(preparing({"odd", {{2, 1}}, 0, 1}), refuses("odd", "index 2"));
  EXPECT_THAT(preparing({"", {{0, 1}}, NAN, 1}), refuses("row 1", "nan"));
  EXPECT_THAT(preparing({"odd", {{0, 1}}, infinity, infinity}), refuses("odd", "bounds"));
  EXPECT_THAT([] { Body{Polytope()}; }, refuses("no variables", "polytope"));
  EXPECT_THAT([] { Body{Polytope(max_variables + 1)}; }, refuses("limit", "1000000"));
}

TEST(Input, ADefaultBoundClosesOnlyOpenSides) {
  Polytope polytope = box({-infinity, 2, -50}, {infinity, infinity, 50});
  for (const double bad : {0.0, -1.0, infinity, std::nan("")})
    EXPECT_THAT([&] { apply_default_bound(polytope, bad); }, refuses("default bound", "positive and finite"));
  EXPECT_THAT([&] { apply_default_bound(polytope, 1); }, refuses("default bound 1", "x2 >= 2"));
  apply_default_bound(polytope, 10);
  Vector bounds;
  for (const Variable& variable : polytope.variables)
    bounds.insert(bounds.end(), {variable.lower, variable.upper});
  EXPECT_EQ(bounds, (Vector{-10, 10, 2, 10, -50, 50}));
}

// Enough of them to be eliminated in panels.
TEST(Hull, TellsWhichOfManyDenseEqualitiesAreDependent) {
  Random random(5);
  for (int trial = 0; trial < 6; ++trial) {
    const int n = 130 + 10 * trial;
    const int rank = 60 + 7 * trial;
    const bool whole = trial % 2 == 0;
    Polytope polytope = cube(n);
    std::vector<Vector> rows;
    for (int i = 0; i < rank + 30; ++i) {
      Vector row = normal_vector(random, n);
      for (int j = 0; j < n; ++j) {
        if (whole) row[j] = std::round(3 * row[j]);
        if (i >= rank) row[j] = rows[i - rank][j] - 3 * rows[2 * (i - rank) + 1][j];
      }
      rows.push_back(row);
    }
    // The last differs from a dependent one only by a trace.
    rows.back().back() += 1e-6;
    std::ranges::shuffle(rows, random);
    for (const Vector& row : rows) polytope.add_equality(row, 0);
    polytope.add_inequality(normal_vector(random, n), 1);
    expect_body(polytope, Status::bounded, n - rank - 1);
  }
}

TEST(Control, ReportsProgressAndStops) {
  int reports = 0;
  Control control;
  control.on_progress = [&](std::string_view /*stage*/, double /*share*/) { ++reports; };
  control.should_stop = [&] { return reports == 5; };
  EXPECT_THROW(Body(birkhoff(5), control), Interrupted);
  EXPECT_EQ(reports, 5);
}

}  // namespace
}  // namespace inandout::testing
