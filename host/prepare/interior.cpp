#include "host/prepare/interior.hpp"

#include "host/prepare/centre.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/inequality_form.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/sparse_frame.hpp"

namespace inandout::prepare {
namespace {

/// Slacks that have grown or shrunk by this factor are taken to do so without end.
constexpr double most_change = 1e12;
constexpr double most_change_in_trial = 1e9;
/// Against its terms, a slack above the first is clear of rounding, and one under the second is a suspect.
constexpr double clear_room = 1e-10;
constexpr double suspect_room = 1e-6;
constexpr int most_attempts = 5;

/// The size of each variable and coordinate near the region's centre, at which the hull's point must be.
std::vector<double> sizes_at_centre(const Hull& hull, const Region& region, const Matrix& factor) {
  std::vector<double> sizes;
  for (const DoubleDouble value : hull.point()) sizes.push_back(std::abs(value.high));
  const Matrix axes = region.axes.times_triangle(whitening_axes(factor));
  const Vector spreads = embedding_of(hull).times(axes).rowwise().norm();
  Vector::Map(sizes.data(), spreads.size()) += spreads;
  const std::vector<int> coordinates = hull.coordinates();
  for (Index k = 0; k < axes.rows(); ++k)
    if (coordinates[k] >= spreads.size()) sizes[coordinates[k]] += axes.row(k).norm();
  return sizes;
}

/// On a large, dense tableau a few Newton steps cost far less than the simplex method.
bool favours_newton(const Hull& hull) {
  const auto entries = static_cast<double>(hull.tableau().entry_count());
  const auto d = static_cast<double>(hull.dimension());
  constexpr double large = 1e6;
  constexpr double dense = 0.05;
  return entries * d > large && entries > dense * d * static_cast<double>(hull.ranges().size());
}

/// The quantities whose room, at the hull's point, is under `share` of their terms.
std::vector<bool> cramped_quantities(const Hull& hull, const std::vector<Limit>& limits,
                                     const std::vector<double>& sizes, double share) {
  const Tableau& tableau = hull.tableau();
  std::vector<bool> cramped(sizes.size());
  for (const auto [quantity, upper] : limits) {
    double magnitude = std::abs(hull.ranges()[quantity].end(upper)) + sizes[quantity];
    if (tableau.is_basic(quantity))
      for (const Tableau::Entry& entry : tableau.rows()[tableau.row_of(quantity)].entries)
        magnitude += std::abs(entry.rounded()) * sizes[entry.quantity];
    if (!(slack_of(hull, {quantity, upper}) > share * magnitude)) cramped[quantity] = true;
  }
  return cramped;
}

/// A Gaussian about the hull's point, as wide in each coordinate as that is large, gives any body a centre.
void put_gaussian(Region& region, const Hull& hull) {
  std::vector<double> widths;
  for (const int coordinate : hull.coordinates())
    widths.push_back(hull.units()[coordinate] + std::abs(hull.point()[coordinate].high));
  region.set_quadratic(HybridMatrix::diagonal(view(widths).cwiseInverse()), Vector::Zero(region.dimension()));
}

/// The simplex method can fill in a tableau that is sparse near the centre, as in a transportation table. So
/// a large sparse body first gets a few Newton steps, which settle one that is well scaled and hides no
/// equality.
bool reaches_sparse_centre(Hull& hull, const Progress& progress) {
  // For the copy, and as much again for its region.
  require_memory(2 * bytes_for_tableau(hull.ranges().size(), hull.tableau().entry_count()), "centring");
  Hull trial = hull;
  SparseRegion region(trial, tightest_limits(trial), SeparablePotential(std::ssize(hull.ranges())),
                      2.0 * hull.tableau().entry_count());
  if (!find_centre(region, progress, most_change_in_trial)) return false;
  if (std::ranges::count(cramped_quantities(trial, region.limits(), to_vector(region.sizes()), clear_room),
                         true) > 0)
    return false;
  hull = std::move(trial);
  return true;
}

}  // namespace

// Newton's method settles the matter only if it reaches a centre well clear of rounding. Otherwise it serves
// to pick out suspects, and the exact tableau decides. If they are cleared, the body may be unbounded.
Interior find_interior(Hull& hull, const Progress& progress, bool may_be_bounded) {
  if (!hull.reduce()) return {};
  // For an equality that is stated as two inequalities, the bounds of others could force a pivot in a long
  // column.
  if (hull.dimension() >= least_sparse_dimension)
    if (const std::vector<bool> pinched = pinched_quantities(hull, clear_room);
        std::ranges::count(pinched, true) > 0 && !hull.search_among(pinched))
      return {};
  if (may_be_bounded && favours_sparse_form(hull) && reaches_sparse_centre(hull, progress))
    return {true, std::nullopt};
  // A sparse tableau may fill in on the way.
  if (!hull.search_until([&] { return favours_newton(hull); })) return {};
  for (int attempt = 0; attempt < most_attempts && favours_newton(hull); ++attempt) {
    InequalityForm form = inequality_form(hull);
    if (!may_be_bounded) put_gaussian(form.region, hull);
    const std::optional<Matrix> factor = find_centre(form.region, progress, most_change);
    hull.move(span_of(form.region.origin));
    if (factor) {
      std::vector<double> sizes = sizes_at_centre(hull, form.region, *factor);
      if (std::ranges::count(cramped_quantities(hull, form.limits, sizes, clear_room), true) == 0)
        return {true, may_be_bounded ? std::optional(std::move(sizes)) : std::nullopt};
    }
    if (!hull.search_among(cramped_quantities(hull, form.limits, hull.units(), suspect_room))) return {};
    if (std::ssize(hull.coordinates()) < form.region.dimension()) continue;
    if (!may_be_bounded) break;
    may_be_bounded = false;
  }
  return {hull.search(), std::nullopt};
}

InequalityForm form_inside(const Prepared& body, const Hull& hull) {
  InequalityForm form = inequality_form(hull);
  Region& region = form.region;
  for (int i = 0; i < region.rows(); ++i)
    if (!(region.slacks[i] > 0)) throw TooThin(body.polytope, form.limits[i]);
  if (body.status != Status::bounded) put_gaussian(region, hull);
  return form;
}

std::vector<double> centre_from_inside(const Prepared& body, Hull& hull, const Progress& progress) {
  Region region = form_inside(body, hull).region;
  const std::optional<Matrix> factor = find_centre(region, progress);
  if (!factor)
    throw NotConverged("the centre of the body was not found: its shape is beyond double precision");
  hull.move(span_of(region.origin));
  return sizes_at_centre(hull, region, *factor);
}

}  // namespace inandout::prepare
