#include "host/prepare/factorisations.hpp"
#include "host/prepare/sparse_frame.hpp"
#include "host/prepare/tournament.hpp"
#include "kernels/parallel.hpp"
#include "tests/prepare/checks.hpp"
#include "tests/support/sparse_body.hpp"

namespace inandout::testing {
namespace {

using prepare::ColumnSpace;
using prepare::Matrix;

Matrix dense(const Rows& rows) { return prepare::sparse_matrix_of(rows); }

Frame with_zeros(Frame frame) {
  frame.normals = prepare::to_vector(dense(frame.normal_rows()));
  frame.basis = prepare::to_vector(dense(frame.basis_rows()));
  frame.normal_pattern = frame.basis_pattern = {};
  return frame;
}

/// Each variable in units of its own, which differ by up to 1e12.
Polytope rescaled(Polytope polytope, Random& random) {
  Vector units;
  for (Variable& variable : polytope.variables) {
    const double unit = units.emplace_back(std::exp2(std::round(uniform(random, -20, 20))));
    variable.lower /= unit;
    variable.upper /= unit;
  }
  for (Constraint& constraint : polytope.constraints)
    for (Term& term : constraint.terms) term.coefficient *= units[term.variable];
  return polytope;
}

TEST(SparseForm, IsTheSameBodyAsTheDenseFormAtAnyScale) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Polytope polytope = rescaled(network(random, 60 + 5 * trial, 20 + trial), random);
    const Body body = sparse_body(polytope);
    const Body rounded(polytope);
    ASSERT_EQ(body.status(), rounded.status());
    ASSERT_EQ(body.dimension(), rounded.dimension());
    const Frame& frame = body.prepared().frame;
    ASSERT_TRUE(frame.is_sparse());
    EXPECT_GE(body.facets(), rounded.facets());
    const Frame whole = with_zeros(frame);
    EXPECT_LT(worst_violation(polytope, whole), 1e-9);

    const prepare::Vector point = prepare::view(normal_vector(random, frame.variables()));
    const ColumnSpace expected(prepare::basis_of(whole), point);
    const ColumnSpace found(frame.basis_rows(), point);
    EXPECT_NEAR(found.log_volume, expected.log_volume, 1e-3) << trial;
    EXPECT_NEAR(found.squared_projection, expected.squared_projection, 1e-2) << trial;
  }
}

TEST(SparseForm, IsChosenForALargeSparseBodyAlone) {
  constexpr int least = prepare::least_sparse_dimension;
  EXPECT_FALSE(Body(simplex(100)).prepared().frame.is_sparse());
  const Body body(simplex(30 * least));
  EXPECT_EQ(body.dimension(), 30 * least - 1);
  EXPECT_EQ(body.prepared().frame.normals.size(), 2 * body.dimension());
  const Body table(birkhoff(40));
  EXPECT_LT(table.prepared().frame.normals.size(), 5 * table.dimension());
}

TEST(SparseForm, KnowsAnUnboundedAndAnEmptyBody) {
  constexpr int n = 2 * prepare::least_sparse_dimension;
  Polytope polytope = cube(n);
  polytope.variables[7].upper = infinity;
  const Body open(polytope);
  EXPECT_TRUE(open.prepared().frame.is_sparse());
  EXPECT_THAT(open.diagnosis(), HasSubstr("x8 can grow without limit"));
  polytope.constraints.push_back({"far", {{0, 1}, {1, 1}}, 3, infinity});
  EXPECT_THAT(Body(polytope).diagnosis(), HasSubstr("far"));
}

TEST(SparseForm, FindsEqualitiesThatAreStatedAsTwoInequalities) {
  constexpr int n = 12'000;
  Polytope polytope = orthant(n);
  for (int j = 0; j < 10; ++j) polytope.variables[j].upper = 1;
  for (int j = 10; j < n; ++j) {
    polytope.constraints.push_back({"", {{j % 10, -1}, {j, 1}}, -infinity, j == 10 ? 1e-6 : 0});
    polytope.constraints.push_back({"", {{j % 10, 3}, {j, -3}}, -infinity, 0});
  }
  expect_body(polytope, Status::bounded, 11);
}

TEST(SparseForm, DoesNotDependOnTheThreads) {
  Random random(2);
  const Polytope polytope = network(random, 1500, 600);
  std::vector<Body> bodies;
  for (const int threads : {1, 3}) with_threads(threads, [&] { bodies.push_back(sparse_body(polytope)); });
  expect_same_frame(bodies[0].prepared().frame, bodies[1].prepared().frame);
}

TEST(SparseForm, IsRoundedOnceWhenAJobNeedsThatAndIfMemoryAllows) {
  const Body body = sparse_body(birkhoff(4));
  const Progress progress;
  const Prepared& rounded = prepare::dense_form(body, "a test", progress);
  expect_same_frame(rounded.frame, Body(birkhoff(4)).prepared().frame);
  EXPECT_EQ(&prepare::dense_form(body, "a test", Progress()), &rounded);

  const Body large(cube(300'000));
  EXPECT_THAT([&] { prepare::dense_form(large, "a test", Progress()); },
              refuses("a test", "dimension 300000", "GB of memory"));
}

TEST(Tournament, FindsTheFirstOfTheGreatest) {
  Random random(3);
  for (const int size : {1, 2, 32, 33, 1024, 1025, 3000}) {
    std::vector<int> keys(size);
    prepare::Tournament tournament(size);
    for (int change = 0; change < 300; ++change) {
      const int item = static_cast<int>(random() % size);
      keys[item] = static_cast<int>(random() % 50);
      tournament.note_change(item);
      if (change % 3 != 0) continue;
      ASSERT_EQ(tournament.winner([&](int k) { return keys[k]; }),
                std::ranges::max_element(keys) - keys.begin());
    }
  }
}

}  // namespace
}  // namespace inandout::testing
