#include "host/prepare/preparation.hpp"

#include <fmt/format.h>

#include "host/prepare/centre.hpp"
#include "host/prepare/chart.hpp"
#include "host/prepare/ellipsoid.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/redundancy.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {
namespace {

constexpr int centring_steps = 300;

std::string explain_emptiness(const Polytope& polytope, Conflict conflict, const Watch& watch) {
  // The first search forgot the equalities with a right-hand side of 0, which may be part of the conflict.
  const std::vector<Range> ranges = ranges_of(polytope);
  if (std::ranges::any_of(ranges, [](Range range) { return range.lower == 0 || range.upper == 0; })) {
    Hull hull(polytope, watch, true);
    if (!hull.reduce() || !hull.search()) conflict = hull.conflict();
  }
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

std::optional<std::string> endless_variable(const Polytope& polytope, const Hull& hull) {
  const auto boxed = [](const Variable& variable) { return std::isfinite(variable.upper - variable.lower); };
  if (std::ranges::all_of(polytope.variables, boxed)) return std::nullopt;
  Hull cone = hull.recession_cone();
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

/// The size of each quantity near the centre of a whitened region, at which the hull's point must be.
Vector sizes_of(const Hull& hull, const Region& region) {
  Vector sizes(hull.point().size());
  for (std::size_t quantity = 0; quantity < sizes.size(); ++quantity)
    sizes[quantity] = std::abs(hull.point()[quantity].high);
  const Matrix spreads = times(embedding_of(hull), region.axes);
  for (int variable = 0; variable < spreads.rows; ++variable) sizes[variable] += norm(spreads[variable]);
  const std::vector<int> coordinates = hull.coordinates();
  for (std::size_t k = 0; k < coordinates.size(); ++k)
    if (coordinates[k] >= spreads.rows) sizes[coordinates[k]] += norm(region.axes[k]);
  return sizes;
}

/// On a large, dense tableau a few Newton steps cost far less than the simplex method. If they reach a centre
/// that is well clear of rounding, the body is bounded and has no more equalities, and the hull moves there.
bool centre_directly(Hull& hull, const Watch& watch) {
  const auto entries = static_cast<double>(hull.tableau().entry_count());
  const auto d = static_cast<double>(hull.coordinates().size());
  if (entries * d < 1e6 || entries < 0.05 * d * static_cast<double>(hull.ranges().size())) return false;
  Chart chart = chart_of(hull);
  Region& region = chart.region;
  Matrix sizes_of_terms = region.normals;
  if (!find_centre(region, 40, watch)) return false;

  Vector sizes(region.dimension());
  const std::vector<int> coordinates = hull.coordinates();
  for (int k = 0; k < region.dimension(); ++k)
    sizes[k] =
        std::abs(hull.point()[coordinates[k]].high) + std::abs(region.origin[k]) + norm(region.axes[k]);
  for (double& value : sizes_of_terms.values) value = std::abs(value);
  const Vector magnitudes = times(sizes_of_terms, sizes);
  for (int i = 0; i < region.rows(); ++i) {
    const Limit limit = chart.limits[i];
    const double bound = hull.ranges()[limit.quantity].end(limit.upper);
    if (!(region.slacks[i] > 1e-10 * (magnitudes[i] + std::abs(bound)))) return false;
  }
  hull.move(region.origin);
  return true;
}

/// The chart about the hull's point, moved to its centre. An unbounded body has none, so there each
/// coordinate is tied to the point by a spring as long as the distance that it can move alone.
Chart centred_chart(const Polytope& polytope, const Hull& hull, bool bounded, const Watch& watch) {
  Chart chart = chart_of(hull);
  Region& region = chart.region;
  for (int i = 0; i < region.rows(); ++i)
    if (!(region.slacks[i] > 0)) refuse_as_too_thin(polytope, chart.limits[i]);
  if (!bounded) {
    const std::vector<int> coordinates = hull.coordinates();
    region.springs = Matrix::identity(region.dimension());
    region.stretches.resize(region.dimension());
    for (int k = 0; k < region.dimension(); ++k)
      region.springs[k][k] = 1 / (hull.units()[coordinates[k]] + std::abs(hull.point()[coordinates[k]].high));
  }
  if (!find_centre(region, centring_steps, watch))
    throw NotConverged("the centre of the body was not found: its shape is beyond double precision");
  return chart;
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

void round_body(Prepared& body, Hull& hull, const Watch& watch) {
  const bool bounded = body.status == Status::bounded;
  {
    const Chart first = centred_chart(body.polytope, hull, bounded, watch);
    hull.move(first.region.origin);
    hull.balance(sizes_of(hull, first.region));
  }
  // The way to the centre may have been long, so the chart is drawn again from the exact tableau.
  Chart chart = centred_chart(body.polytope, hull, bounded, watch);
  Region& region = chart.region;
  remove_redundant_rows(region, fit_ellipsoid(region, watch), watch);
  hull.move(region.origin);

  watch.poll("mapping back");
  Matrix embedding = embedding_of(hull);
  Matrix basis = times(embedding, region.axes);
  const double log_jacobian = orthonormalise(embedding) + region.log_determinant;
  body.limits = select(chart.limits, region.labels);
  body.frame =
      frame_of(body.polytope, body.limits, shift_of(body.polytope, hull), std::move(basis), log_jacobian);
  if (body.frame.facets() > 0) rescale(body.frame, least_offset(body.frame));
}

}  // namespace

Prepared prepare(Polytope polytope, const Watch& watch) {
  validate(polytope);
  Prepared body;
  body.polytope = std::move(polytope);
  Hull hull(body.polytope, watch);
  const bool consistent = hull.reduce();
  const bool centred = consistent && centre_directly(hull, watch);
  if (!consistent || (!centred && !hull.search())) {
    body.diagnosis = explain_emptiness(body.polytope, hull.conflict(), watch);
    return body;
  }
  if (hull.doubt()) body.caveat = explain_doubt(body.polytope, *hull.doubt());
  if (hull.coordinates().empty()) {
    body.status = Status::point;
    body.frame.shift = shift_of(body.polytope, hull);
    return body;
  }
  if (!centred) body.diagnosis = endless_variable(body.polytope, hull).value_or("");
  body.status = body.diagnosis.empty() ? Status::bounded : Status::unbounded;
  round_body(body, hull, watch);
  return body;
}

std::optional<std::string> find_endless_variable(const Polytope& polytope, const Watch& watch) {
  return endless_variable(polytope, Hull(polytope, watch));
}

void require_points(const Prepared& body) {
  if (body.status == Status::empty) throw InputError("the body is empty: " + body.diagnosis);
}

}  // namespace inandout::prepare
