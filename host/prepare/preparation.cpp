#include "host/prepare/preparation.hpp"

#include <fmt/format.h>

#include "host/prepare/ellipsoid.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/interior.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/redundancy.hpp"
#include "host/prepare/span.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {
namespace {

/// Refuses before any work, by the dimension that the stated equalities leave. The inequalities are not
/// counted, which leaves a margin for hidden equalities.
void refuse_hopeless_size(const Polytope& polytope) {
  const int n = static_cast<int>(polytope.variables.size());
  const int d = std::max<int>(0, n - std::ranges::count_if(ranges_of(polytope), &Range::fixed));
  require_memory_for_rounding(d, 0, n);
}

std::string explain_emptiness(const Polytope& polytope, const Conflict& conflict) {
  std::string text =
      fmt::format("{} cannot {}hold", describe(polytope, conflict.limits),
                  conflict.limits.size() == 1 ? "" : (conflict.limits.size() == 2 ? "both " : "all "));
  if (conflict.gap > -1e-6)
    text += fmt::format("; they miss by only {:.1e} of their size, so a bound may have been rounded",
                        -conflict.gap);
  return text;
}

std::string explain_doubt(const Polytope& polytope, const Conflict& doubt) {
  return fmt::format(
      "double precision cannot decide the dimension: the room left by {} is within rounding of none, and was "
      "taken to be none",
      describe(polytope, doubt.limits));
}

std::optional<std::string> endless_variable(const Polytope& polytope, const Hull& hull, const Watch& watch) {
  const auto boxed = [](const Variable& variable) { return std::isfinite(variable.upper - variable.lower); };
  if (std::ranges::all_of(polytope.variables, boxed)) return std::nullopt;
  Hull cone = hull.recession_cone();
  // A cone holds the origin, so it cannot be found empty.
  find_interior(cone, watch, false);
  const std::vector<int> coordinates = cone.coordinates();
  if (coordinates.empty()) return std::nullopt;
  const auto speed = [&](int variable) {
    return std::abs(cone.point()[variable].high) / cone.units()[variable];
  };
  const std::vector<int> variables = indices(polytope.variables.size());
  // The point of the cone is the origin only if the cone is a subspace, and then any direction will do.
  if (speed(std::ranges::max(variables, {}, speed)) == 0) {
    Vector step(coordinates.size());
    step.front() = 1;
    cone.move(step);
  }
  const int fastest = std::ranges::max(variables, {}, speed);
  return fmt::format("{} can {} without limit", name_of(polytope, fastest),
                     cone.point()[fastest].high > 0 ? "grow" : "fall");
}

Vector shift_of(const Polytope& polytope, const Hull& hull) {
  Vector shift(polytope.variables.size());
  for (std::size_t variable = 0; variable < shift.size(); ++variable) {
    const Range range = hull.ranges()[variable];
    // Adding 0 turns -0 into 0.
    shift[variable] = (range.fixed() ? range.lower : hull.point()[variable].high) + 0.0;
  }
  return shift;
}

/// Takes a hull whose point is at the centre. The way there may have been long, so the chart is drawn afresh.
void round_body(Prepared& body, Hull& hull, const Watch& watch) {
  Chart chart = chart_inside(body, hull);
  Region& region = chart.region;
  const bool sparse = region.normals.entries() < 0.1 * region.rows() * region.dimension();
  Rows first_normals = sparse ? region.normals : Rows();
  const double radius = fit_ellipsoid(region, watch);
  hull.move(region.origin);

  watch.poll("mapping back");
  const Rows embedding = embedding_of(hull);
  const double log_jacobian = Span(embedding.dense()).log_volume() + region.log_determinant;
  Matrix basis = embedding.times(region.axes.dense());
  body.limits =
      select(chart.limits, needed_rows({std::move(region), std::move(first_normals)}, radius, watch));
  watch.poll("mapping back");
  Vector shift = shift_of(body.polytope, hull);
  verify_equalities(body.polytope, hull.ranges(), shift, basis);
  body.frame = frame_of(body.polytope, body.limits, std::move(shift), std::move(basis), log_jacobian);
  if (body.frame.facets() > 0) rescale(body.frame, least_offset(body.frame));
}

void work_out(Prepared& body, bool coarse, const Watch& watch) {
  Hull hull(body.polytope, watch, coarse);
  const auto [exists, sizes] = find_interior(hull, watch);
  if (!exists) {
    body.diagnosis = explain_emptiness(body.polytope, hull.explain_conflict(body.polytope));
    return;
  }
  if (hull.doubt()) body.caveat = explain_doubt(body.polytope, *hull.doubt());
  if (hull.coordinates().empty()) {
    body.status = Status::point;
    body.frame.shift = shift_of(body.polytope, hull);
    return;
  }
  if (!sizes) body.diagnosis = endless_variable(body.polytope, hull, watch).value_or("");
  body.status = body.diagnosis.empty() ? Status::bounded : Status::unbounded;
  hull.balance(sizes ? *sizes : centre_from_inside(body, hull, watch));
  round_body(body, hull, watch);
}

}  // namespace

Prepared prepare(Polytope polytope, const Watch& watch) {
  validate(polytope);
  refuse_hopeless_size(polytope);
  Prepared body;
  body.polytope = std::move(polytope);
  try {
    work_out(body, false, watch);
  } catch (const TooThin& fault) {
    Prepared second;
    second.polytope = std::move(body.polytope);
    second.caveat = explain_doubt(second.polytope, {{fault.limit}});
    work_out(second, true, watch);
    return second;
  }
  return body;
}

Frame anchor_at(const Prepared& body, const Frame& frame, const Watch& watch) {
  Hull hull(body.polytope, watch);
  find_interior(hull, watch);
  if (std::ssize(hull.coordinates()) != frame.dimension) {
    hull = Hull(body.polytope, watch, true);
    find_interior(hull, watch);
  }
  const Matrix basis(frame.variables(), frame.dimension, frame.basis);
  std::vector<int> traced = indices(basis.rows);
  for (const int coordinate : hull.coordinates())
    if (coordinate >= basis.rows) traced.push_back(coordinate);
  const Matrix gradients = gradients_of(body.polytope, traced, basis);
  std::vector<Wide> values(hull.point().size());
  Vector sizes(values.size());
  for (int k = 0; k < gradients.rows; ++k) {
    values[traced[k]] = value_at(body.polytope, traced[k], frame.shift);
    sizes[traced[k]] = std::abs(values[traced[k]].high) + norm(gradients[k]);
  }
  hull.balance(sizes);
  hull.move_to(values);

  const Vector units = select(sizes, hull.coordinates());
  Matrix embedding = embedding_of(hull).dense();
  for (int variable = 0; variable < embedding.rows; ++variable)
    for (int k = 0; k < embedding.columns; ++k) embedding[variable][k] *= units[k];
  const double log_jacobian = Span(embedding).log_volume();
  return frame_of(body.polytope, body.limits, shift_of(body.polytope, hull), std::move(embedding),
                  log_jacobian);
}

std::optional<std::string> find_endless_variable(const Polytope& polytope, const Watch& watch) {
  return endless_variable(polytope, Hull(polytope, watch), watch);
}

void require_points(const Prepared& body) {
  if (body.status == Status::empty) throw InputError("the body is empty: " + body.diagnosis);
}

}  // namespace inandout::prepare
