// The built-in bodies: norm balls, and their intersections with each other and a polytope.
#include <fmt/format.h>

#include "host/certify/radii.hpp"
#include "host/oracle/rounding.hpp"
#include "host/oracle/sandwich.hpp"
#include "host/plan/planner.hpp"
#include "host/prepare/preparation.hpp"
#include "host/targets/rounding.hpp"
#include "inandout/error.hpp"
#include "kernels/parallel.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

using namespace oracle;

void check_ball(const NormBall& ball, std::size_t variables) {
  if (ball.matrix.size() % variables != 0)
    throw InputError(fmt::format("a ball's matrix has {} entries, which are no whole rows of {}",
                                 ball.matrix.size(), variables));
  targets::require_numbers(ball.centre, variables, "ball's centre");
  targets::require_numbers(ball.matrix, ball.matrix.size(), "ball's matrix");
  if (!(ball.radius > 0 && ball.radius < infinity))
    throw InputError(fmt::format("a ball's radius is {}, but must be positive and finite", ball.radius));
  if (!(ball.p >= 1)) throw InputError(fmt::format("p is {}, but a ball is convex only from 1 on", ball.p));
}

/// In the coordinates of the hull.
NormSet norm_set_of(const std::vector<NormBall>& balls, const Frame& hull) {
  const int n = hull.variables();
  NormSet set{hull.dimension,
              {{hull.facets(), NormBlock::facets}},
              gauge_rows(facets_of(hull)),
              std::vector<double>(hull.facets())};
  for (const NormBall& ball : balls) {
    const Index rows = ball.matrix.empty() ? n : std::ssize(ball.matrix) / n;
    Matrix matrix = ball.matrix.empty() ? Matrix(Matrix::Identity(n, n)) : view(ball.matrix.data(), rows, n);
    matrix /= ball.radius;
    const Matrix linear = product(matrix, basis_of(hull));
    const Vector offsets = matrix * (view(hull.shift) - view(ball.centre));
    set.blocks.push_back({static_cast<int>(rows), ball.p});
    set.offsets.insert(set.offsets.end(), offsets.begin(), offsets.end());
    std::ranges::copy(span_of(linear), std::back_inserter(set.matrix));
  }
  return set;
}

bool holds(const std::vector<NormBlock>& blocks, const double* values) {
  return within_blocks(blocks.data(), static_cast<int>(blocks.size()), [&](int row) { return values[row]; });
}

Membership membership_of(const NormSet& set) {
  const auto on_host = [blocks = set.blocks, map = PointMap(set.offsets, set.matrix),
                        rows = set.offsets.size()](std::span<const double> points,
                                                   std::span<std::uint8_t> inside) {
    const std::vector<double> values = map(points);
    for (std::size_t i = 0; i < inside.size(); ++i) inside[i] = holds(blocks, &values[i * rows]) ? 1 : 0;
  };
  return {on_host, true, norm_set_on_gpu(set)};
}

/// The polytope's part of the hull lies within `radius` of its origin.
Body intersect(const std::vector<NormBall>& balls, Polytope polytope, const Frame& hull, double radius,
               const RoundingOptions& options, const Progress& progress) {
  const NormSet set = norm_set_of(balls, hull);
  Sandwich sandwich;
  with_threads(options.control.threads, [&] { sandwich = find_sandwich(set, radius, progress); });
  return bounded_body(membership_of(set), sandwich.map, {hull.dimension, sandwich.outer_radius},
                      std::move(polytope), &hull, options, progress);
}

}  // namespace

NormBall ellipsoid(std::vector<double> centre, const std::vector<double>& form, double radius) {
  const int n = static_cast<int>(named_space(centre.size(), {}).variables.size());
  if (form.size() != centre.size() * n)
    throw InputError(
        fmt::format("the ellipsoid's form has {} entries, but its centre needs {}", form.size(), n * n));
  targets::require_numbers(form, form.size(), "ellipsoid's form");
  // A form is that of its symmetric part.
  const auto stated = view(form.data(), n, n);
  const std::optional<Matrix> root = cholesky((stated + stated.transpose()) / 2);
  if (!root) throw InputError("the ellipsoid's form is not positive definite");
  return {std::move(centre), radius, 2, to_vector(Matrix(root->transpose()))};
}

Body intersection(const std::vector<NormBall>& balls, const RoundingOptions& options) {
  if (balls.empty()) throw InputError("an intersection needs at least one ball");
  Polytope space = named_space(balls.front().centre.size(), options);
  for (const NormBall& ball : balls) check_ball(ball, space.variables.size());
  Frame hull;
  hull.shift = balls.front().centre;
  hull.dimension = hull.variables();
  hull.basis = to_vector(Matrix::Identity(hull.dimension, hull.dimension));
  return intersect(balls, std::move(space), hull, infinity, options, Progress(options.control));
}

Body intersection(const std::vector<NormBall>& balls, Polytope polytope, const RoundingOptions& options) {
  if (!options.names.empty()) throw InputError("the polytope names the variables, so the options must not");
  named_space(polytope.variables.size(), {});
  for (const NormBall& ball : balls) check_ball(ball, polytope.variables.size());
  const Progress progress(options.control);
  Body linear(std::move(polytope), options.control);
  if (balls.empty()) return linear;
  require_points(linear.prepared());
  const Frame& hull = prepare::dense_form(linear, "an intersection", progress).frame;
  if (linear.status() == Status::point) {
    const NormSet set = norm_set_of(balls, hull);
    if (!holds(set.blocks, set.offsets.data()))
      throw InputError("the intersection is empty: the polytope is a point outside a ball");
    return linear;
  }
  double radius = infinity;
  if (linear.status() == Status::bounded)
    with_threads(options.control.threads,
                 [&] { radius = certify::prove_extent(hull, progress).outer_radius; });
  auto body = std::make_shared<Prepared>(
      intersect(balls, linear.polytope(), hull, radius, options, progress).prepared());
  body->caveat = linear.caveat();
  return Body(std::move(body));
}

}  // namespace inandout
