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

/// The size of each variable and coordinate near the region's centre, at which the hull's point must be.
Vector sizes_at_centre(const Hull& hull, Region& region, const Matrix& whitener) {
  Vector sizes(hull.point().size());
  for (std::size_t quantity = 0; quantity < sizes.size(); ++quantity)
    sizes[quantity] = std::abs(hull.point()[quantity].high);
  apply_triangle(region.axes, whitener);
  const Matrix spreads = times(embedding_of(hull), region.axes);
  for (int variable = 0; variable < spreads.rows; ++variable) sizes[variable] += norm(spreads[variable]);
  const std::vector<int> coordinates = hull.coordinates();
  for (std::size_t k = 0; k < coordinates.size(); ++k)
    if (coordinates[k] >= spreads.rows) sizes[coordinates[k]] += norm(region.axes[k]);
  return sizes;
}

/// On a large, dense tableau a few Newton steps cost far less than the simplex method.
bool favours_newton(const Hull& hull) {
  const auto entries = static_cast<double>(hull.tableau().entry_count());
  const auto d = static_cast<double>(hull.coordinates().size());
  return entries * d > 1e6 && entries > 0.05 * d * static_cast<double>(hull.ranges().size());
}

/// The quantities whose room, at the hull's point, is under `share` of their terms.
std::vector<bool> cramped_quantities(const Hull& hull, const Chart& chart, const Vector& sizes, double share) {
  const Tableau& tableau = hull.tableau();
  std::vector<bool> cramped(sizes.size());
  for (int i = 0; i < chart.region.rows(); ++i) {
    const auto [quantity, upper] = chart.limits[i];
    double magnitude = std::abs(hull.ranges()[quantity].end(upper)) + sizes[quantity];
    if (tableau.is_basic(quantity))
      for (const Tableau::Entry& entry : tableau.rows()[tableau.row_of(quantity)].entries)
        magnitude += std::abs(entry.rounded()) * sizes[entry.quantity];
    if (!(slack_of(hull, chart.limits[i]) > share * magnitude)) cramped[quantity] = true;
  }
  return cramped;
}

struct Interior {
  bool exists = false;
  /// If the hull's point is already at the centre, which shows the body to be bounded.
  std::optional<Vector> sizes;
};

/// Newton's method settles the matter only if it reaches a centre well clear of rounding. Otherwise it serves
/// to pick out suspects, and the exact tableau decides.
Interior find_interior(Hull& hull, const Watch& watch) {
  if (!hull.reduce()) return {};
  for (int attempt = 0; attempt < 4 && favours_newton(hull); ++attempt) {
    Chart chart = chart_of(hull);
    const std::optional<Matrix> whitener = find_centre(chart.region, 40, watch);
    hull.move(chart.region.origin);
    if (whitener) {
      Vector sizes = sizes_at_centre(hull, chart.region, *whitener);
      if (std::ranges::count(cramped_quantities(hull, chart, sizes, 1e-10), true) == 0) return {true, std::move(sizes)};
    }
    if (!hull.search_among(cramped_quantities(hull, chart, hull.units(), 1e-6))) return {};
    if (std::ssize(hull.coordinates()) == chart.region.dimension()) break;
  }
  return {hull.search(), std::nullopt};
}

/// The chart about the hull's point, which must be inside. An unbounded body has no centre, so there each
/// coordinate is tied to the point by a spring of its own size.
Chart chart_inside(const Prepared& body, const Hull& hull) {
  Chart chart = chart_of(hull);
  Region& region = chart.region;
  for (int i = 0; i < region.rows(); ++i)
    if (!(region.slacks[i] > 0)) refuse_as_too_thin(body.polytope, chart.limits[i]);
  if (body.status == Status::bounded) return chart;
  const std::vector<int> coordinates = hull.coordinates();
  region.springs = Matrix::identity(region.dimension());
  region.stretches.resize(region.dimension());
  for (int k = 0; k < region.dimension(); ++k)
    region.springs[k][k] = 1 / (hull.units()[coordinates[k]] + std::abs(hull.point()[coordinates[k]].high));
  return chart;
}

Vector centre_from_inside(const Prepared& body, Hull& hull, const Watch& watch) {
  Region region = chart_inside(body, hull).region;
  const std::optional<Matrix> whitener = find_centre(region, most_centring_steps, watch);
  if (!whitener)
    throw NotConverged("the centre of the body was not found: its shape is beyond double precision");
  hull.move(region.origin);
  return sizes_at_centre(hull, region, *whitener);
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
  const auto [exists, sizes] = find_interior(hull, watch);
  if (!exists) {
    body.diagnosis = explain_emptiness(body.polytope, hull.explain_conflict(body.polytope));
    return body;
  }
  if (hull.doubt()) body.caveat = explain_doubt(body.polytope, *hull.doubt());
  if (hull.coordinates().empty()) {
    body.status = Status::point;
    body.frame.shift = shift_of(body.polytope, hull);
    return body;
  }
  if (!sizes) body.diagnosis = endless_variable(body.polytope, hull).value_or("");
  body.status = body.diagnosis.empty() ? Status::bounded : Status::unbounded;
  hull.balance(sizes ? *sizes : centre_from_inside(body, hull, watch));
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
