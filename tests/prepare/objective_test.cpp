#include <array>
#include <cmath>
#include <numeric>

#include "tests/prepare/checks.hpp"

namespace inandout::testing {
namespace {

enum Flux { uptake, path, twin, wasteful, secretion, growth };

/// Food becomes biomass by two equal paths, or by a third of half the yield; it can also be secreted.
Polytope cell() {
  Polytope model = box(Vector(6, 0), Vector(6, 999999));
  model.variables[uptake].upper = 10;
  model.variables[growth].objective = 1;
  model.add_equality(Vector{1, -1, -1, -1, -1, 0}, 0);
  model.add_equality(Vector{0, 2, 2, 1, 0, -59.81}, 0);
  return model;
}

constexpr double most_growth = 20 / 59.81;

Polytope restricted(Polytope polytope, double fraction) {
  restrict_objective(polytope, fraction);
  return polytope;
}

TEST(Objective, AFractionKeepsTheDimension) {
  const Polytope model = restricted(cell(), 0.95);
  EXPECT_DOUBLE_EQ(model.constraints.back().lower, 0.95 * most_growth);
  expect_body(model, Status::bounded, 4);
}

TEST(Objective, TheLinearPartOfAQuadraticOneIsNotTakenForIt) {
  Polytope model = cell();
  model.quadratic_objective = true;
  EXPECT_THROW(restrict_objective(model, 0.9), InputError);
}

TEST(Objective, TheWholeLeavesTheOptimalFace) {
  const Body body = expect_body(restricted(cell(), 1), Status::bounded, 1);
  EXPECT_EQ(body.caveat(), "");
  EXPECT_EQ(body.prepared().frame.shift[uptake], 10);
  EXPECT_EQ(body.prepared().frame.shift[wasteful], 0);
}

TEST(Objective, GrowthFixedByItsBounds) {
  for (const auto& [share, dimension] : {std::pair{0.95, 3}, {1, 1}, {1 - 2e-15, 1}, {1 + 2e-15, 1}}) {
    Polytope model = cell();
    model.variables[growth].lower = model.variables[growth].upper = share * most_growth;
    EXPECT_EQ(expect_body(model, Status::bounded, dimension).prepared().frame.shift[growth],
              share * most_growth);
  }
}

TEST(Objective, AKnockOutBlocksWhatDependsOnIt) {
  Polytope model = cell();
  model.variables[twin].upper = 0;
  expect_body(model, Status::bounded, 3);
  expect_body(restricted(model, 1), Status::point, 0);
  model.variables[path].upper = model.variables[wasteful].upper = 0;
  EXPECT_EQ(expect_body(restricted(model, 0.5), Status::bounded, 1).prepared().frame.shift[growth], 0);
}

TEST(Objective, TheMarginIsAShareOfTheOptimumsSize) {
  struct Case {
    double lower, upper;
    bool maximise;
    double centre;
  };
  for (const Case& given :
       {Case{0, 8, true, 7}, {-20, -8, true, -9}, {8, 20, false, 9}, {-8, 0, false, -7}}) {
    Polytope segment = box({given.lower}, {given.upper});
    segment.variables[0].objective = 3;
    segment.maximise = given.maximise;
    EXPECT_NEAR(Body(restricted(segment, 0.75)).prepared().frame.shift[0], given.centre, 0.02);
  }
}

// On [0, 8], x + 92 is at most 100 and at least 92.
TEST(Objective, TheConstantCountsInTheOptimumsSize) {
  Polytope segment = box({0}, {8});
  segment.variables[0].objective = 1;
  segment.objective_constant = 92;
  EXPECT_NEAR(restricted(segment, 0.95).constraints.back().lower, 3, 1e-12);
  segment.maximise = false;
  EXPECT_NEAR(restricted(segment, 0.95).constraints.back().lower, -4.6, 1e-12);
}

// The best doubly stochastic matrix is a permutation.
TEST(Objective, AgreesWithEnumeratingVertices) {
  constexpr int size = 5;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Polytope assignment = birkhoff(size);
    for (Variable& variable : assignment.variables) variable.objective = uniform(random, -1, 1);
    double best = -infinity;
    std::vector<int> order = prepare::indices(size);
    do {
      double sum = 0;
      for (int i = 0; i < size; ++i) sum += assignment.variables[i * size + order[i]].objective;
      best = std::max(best, sum);
    } while (std::ranges::next_permutation(order).found);
    assignment = restricted(assignment, 1);
    EXPECT_NEAR(assignment.constraints.back().lower, best, 1e-14);
    expect_body(assignment, Status::point, 0);
  }
}

/// The lightest truss on a grid that carries a load at its far corner to its first column. Its directions are
/// rounded to 9 digits, so many sets of bars are very nearly dependent.
Polytope truss(int columns, int rows) {
  const auto rounded = [](double value) { return std::round(1e9 * value) / 1e9; };
  Polytope model;
  model.maximise = false;
  model.constraints.assign(2 * static_cast<std::size_t>(columns - 1) * rows, {"", {}, 0, 0});
  model.constraints.back().lower = model.constraints.back().upper = -1;
  for (int to = rows; to < columns * rows; ++to)
    for (int from = 0; from < to; ++from) {
      const std::array step{to / rows - from / rows, to % rows - from % rows};
      const double length = std::hypot(step[0], step[1]);
      if (std::gcd(step[0], step[1]) != 1 || length > 3) continue;
      for (const int sign : {1, -1}) {
        const int bar = static_cast<int>(model.variables.size());
        model.variables.push_back({"", 0, infinity, rounded(length)});
        for (const int axis : {0, 1}) {
          const double force = sign * rounded(step[axis] / length);
          model.constraints[2 * (to - rows) + axis].terms.push_back({bar, force});
          if (from >= rows) model.constraints[2 * (from - rows) + axis].terms.push_back({bar, -force});
        }
      }
    }
  return model;
}

TEST(Objective, NearlyDependentColumnsKeepTheirOptimalFace) {
  for (const auto& [columns, rows] : {std::pair{5, 3}, {7, 3}, {6, 4}, {8, 5}}) {
    const Polytope model = truss(columns, rows);
    EXPECT_NE(Body(restricted(model, 1), {}, 0).status(), Status::empty);
    EXPECT_EQ(Body(restricted(model, 0.9), {}, 0).dimension(),
              std::ssize(model.variables) - std::ssize(model.constraints));
  }
}

TEST(Objective, NoisyBoundsDoNotLoseTheFraction) {
  Polytope model = cell();
  model.variables[secretion] = {"secretion", 3.1234567e-12, 0};
  model = restricted(model, 0.5);
  EXPECT_NEAR(model.constraints.back().lower, 0.5 * most_growth, 1e-12);
  EXPECT_THAT(Body(model).caveat(), HasSubstr("secretion"));
}

TEST(Objective, AnEmptyBodyStaysEmpty) {
  Polytope model = cell();
  model.variables[growth].lower = 1;
  expect_body(restricted(model, 0.5), Status::empty, -1);
}

TEST(Objective, RefusesWhatHasNoMeaning) {
  EXPECT_THAT([] { restricted(cell(), 1.5); }, refuses("1.5", "from 0 to 1"));
  EXPECT_THAT([] { restricted(cube(2), 1); }, refuses("objective", "none"));
  Polytope endless = orthant(2);
  endless.variables[1].objective = 1;
  EXPECT_THAT([&] { restricted(endless, 0.5); }, refuses("unbounded", "maximum"));
}

}  // namespace
}  // namespace inandout::testing
