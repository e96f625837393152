#include "host/prepare/interior.hpp"

#include "host/prepare/centre.hpp"
#include "host/prepare/frame.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {
namespace {

/// The size of each variable and coordinate near the region's centre, at which the hull's point must be.
Vector sizes_at_centre(const Hull& hull, const Region& region, Matrix factor) {
  Vector sizes(hull.point().size());
  for (std::size_t quantity = 0; quantity < sizes.size(); ++quantity)
    sizes[quantity] = std::abs(hull.point()[quantity].high);
  invert_triangle(factor);
  const Matrix axes = region.axes.after(factor);
  const Matrix spreads = embedding_of(hull).times(axes);
  for (int variable = 0; variable < spreads.rows; ++variable) sizes[variable] += norm(spreads[variable]);
  const std::vector<int> coordinates = hull.coordinates();
  for (std::size_t k = 0; k < coordinates.size(); ++k)
    if (coordinates[k] >= spreads.rows) sizes[coordinates[k]] += norm(axes[k]);
  return sizes;
}

/// On a large, dense tableau a few Newton steps cost far less than the simplex method.
bool favours_newton(const Hull& hull) {
  const auto entries = static_cast<double>(hull.tableau().entry_count());
  const auto d = static_cast<double>(hull.coordinates().size());
  return entries * d > 1e6 && entries > 0.05 * d * static_cast<double>(hull.ranges().size());
}

/// The quantities whose room, at the hull's point, is under `share` of their terms.
std::vector<bool> cramped_quantities(const Hull& hull, const Chart& chart, const Vector& sizes,
                                     double share) {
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

/// Ties each coordinate to the hull's point by a spring of its own size, which gives any body a centre.
void tie_down(Region& region, const Hull& hull) {
  Rows springs(region.dimension());
  for (const int coordinate : hull.coordinates()) {
    const double size = hull.units()[coordinate] + std::abs(hull.point()[coordinate].high);
    springs.append({{Term{springs.count(), 1 / size}}});
  }
  region.set_springs(std::move(springs), Vector(region.dimension()));
}

}  // namespace

// Newton's method settles the matter only if it reaches a centre well clear of rounding. Otherwise it serves
// to pick out suspects, and the exact tableau decides. If they are cleared, the body may be unbounded.
Interior find_interior(Hull& hull, const Progress& progress, bool may_be_bounded) {
  // A sparse tableau may fill in on the way.
  if (!hull.reduce() || !hull.search_until([&] { return favours_newton(hull); })) return {};
  for (int attempt = 0; attempt < 5 && favours_newton(hull); ++attempt) {
    Chart chart = chart_of(hull);
    if (!may_be_bounded) tie_down(chart.region, hull);
    std::optional<Matrix> factor = find_centre(chart.region, progress, 1e12);
    hull.move(chart.region.origin);
    if (factor) {
      Vector sizes = sizes_at_centre(hull, chart.region, std::move(*factor));
      if (std::ranges::count(cramped_quantities(hull, chart, sizes, 1e-10), true) == 0)
        return {true, may_be_bounded ? std::optional(std::move(sizes)) : std::nullopt};
    }
    if (!hull.search_among(cramped_quantities(hull, chart, hull.units(), 1e-6))) return {};
    if (std::ssize(hull.coordinates()) < chart.region.dimension()) continue;
    if (!may_be_bounded) break;
    may_be_bounded = false;
  }
  return {hull.search(), std::nullopt};
}

Chart chart_inside(const Prepared& body, const Hull& hull) {
  Chart chart = chart_of(hull);
  Region& region = chart.region;
  for (int i = 0; i < region.rows(); ++i)
    if (!(region.slacks[i] > 0)) throw TooThin(body.polytope, chart.limits[i]);
  if (body.status != Status::bounded) tie_down(region, hull);
  return chart;
}

Vector centre_from_inside(const Prepared& body, Hull& hull, const Progress& progress) {
  Region region = chart_inside(body, hull).region;
  std::optional<Matrix> factor = find_centre(region, progress);
  if (!factor)
    throw NotConverged("the centre of the body was not found: its shape is beyond double precision");
  hull.move(region.origin);
  return sizes_at_centre(hull, region, std::move(*factor));
}

}  // namespace inandout::prepare
