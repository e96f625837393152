// First bounds give way until there is a point. Then the bounds that pass within noise of that point are
// taken to pass through it. They form a cone, which holds no noise, so its hidden equalities can be found
// exactly. Only the bounds among those are moved onto the point: the rest keep the body as it was stated.
#include "host/prepare/repair.hpp"

#include "host/prepare/interior.hpp"
#include "host/prepare/tolerances.hpp"

namespace inandout::prepare {
namespace {

/// Against the body's size, a value under this is the rounding error of noise, and has few true digits.
constexpr double residue = 1e-21;

/// A number of so few digits was typed, not computed.
bool is_typed(double bound) { return significant_digits(bound) <= 3; }

/// The stated range, less what is plainly noise: a computed bound that is lost beside the body's size, or
/// ends that are the wrong way round.
Range tidied(Range range, int quantity, const Allowance& allowance) {
  for (const bool upper : {false, true}) {
    const double lost = std::min(allowance.of({quantity, upper}),
                                 tolerance::gap * allowance.floor() * allowance.scale_of(quantity));
    if (std::abs(range.end(upper)) <= lost && !is_typed(range.end(upper))) range.end(upper) = 0;
  }
  if (range.lower <= range.upper) return range;
  const double lowest = range.lower - allowance.of({quantity, false});
  const double highest = range.upper + allowance.of({quantity, true});
  if (lowest > highest) return range;
  const double kept = noisiness_of(range.lower) < noisiness_of(range.upper) ? range.lower : range.upper;
  const double value = std::clamp(kept, lowest, highest);
  return {value, value};
}

/// For each quantity, about how much it can change in a step that changes no variable by more than 1. A trace
/// flux that is tied to a large one moves little, so even a tiny range of it is no noise.
std::vector<double> speeds_of(const Hull& hull, int variables) {
  const std::vector<Tableau::Row>& rows = hull.tableau().rows();
  std::vector<double> lengths(hull.ranges().size());
  std::fill_n(lengths.begin(), variables, 1);
  for (const Tableau::Row& row : rows)
    if (row.basic < variables)
      for (const Tableau::Entry& entry : row.entries)
        lengths[entry.quantity] = std::max(lengths[entry.quantity], std::abs(entry.rounded()));
  std::vector<double> speeds(lengths.size());
  for (const int column : hull.coordinates()) speeds[column] = 1 / lengths[column];
  for (const Tableau::Row& row : rows)
    for (const Tableau::Entry& entry : row.entries)
      speeds[row.basic] = std::max(speeds[row.basic], std::abs(entry.rounded()) * speeds[entry.quantity]);
  return speeds;
}

/// The cone's range for a quantity: 0 at each end that is within noise of the value, and otherwise open.
Range near_ends(Range range, double value, int quantity, double speed, const Allowance& allowance) {
  Range cone{-infinity, infinity};
  for (const bool upper : {false, true}) {
    const double bound = range.end(upper);
    if (std::isinf(bound)) continue;
    const double share = speed > 0 ? std::min(1.0, speed / allowance.scale_of(quantity)) : 0;
    double noise = std::max(share * allowance.of({quantity, upper}), tolerance::gap * std::abs(bound));
    if (is_typed(range.lower) && is_typed(range.upper))
      noise = std::min(noise, (range.upper - range.lower) / 4);
    if ((upper ? bound - value : value - bound) <= noise) cone.end(upper) = 0;
  }
  return cone;
}

/// Takes the hull that `widen` left, and the ranges from before it.
std::vector<Range> closed_up(const Hull& hull, std::vector<Range> ranges, int variables,
                             const Allowance& allowance, const Progress& progress) {
  const auto value_of = [&](int quantity) {
    const double value = hull.point()[quantity].high;
    return std::abs(value) > residue * allowance.floor() * allowance.scale_of(quantity) ? value : 0;
  };
  std::vector<Range> cone(ranges.size(), {-infinity, infinity});
  for (int quantity = 0; quantity < std::ssize(ranges); ++quantity) {
    Range& range = ranges[quantity];
    const double value = value_of(quantity);
    if (!range.fixed()) {
      range = hull.ranges()[quantity];
      continue;
    }
    cone[quantity] = {0, 0};
    if (range.upper != 0 && value != std::nextafter(range.upper, infinity)) range = {value, value};
  }
  // A cone holds the origin, so neither can be found empty.
  Hull flat = hull.cone(cone);
  flat.reduce();
  const std::vector<double> speeds = speeds_of(flat, variables);
  for (int quantity = 0; quantity < std::ssize(ranges); ++quantity)
    if (!cone[quantity].fixed())
      cone[quantity] = near_ends(ranges[quantity], value_of(quantity), quantity, speeds[quantity], allowance);
  Hull tangent = flat.cone(cone);
  find_interior(tangent, progress, false);

  // Whatever the equalities hold still has no true width, however slowly it moved before.
  const std::vector<double> speeds_left = speeds_of(tangent, variables);
  for (int quantity = 0; quantity < std::ssize(ranges); ++quantity) {
    if (ranges[quantity].fixed() || speeds_left[quantity] > 0) continue;
    const double value = value_of(quantity);
    const Range near = near_ends(ranges[quantity], value, quantity, allowance.scale_of(quantity), allowance);
    for (const bool upper : {false, true})
      if (near.end(upper) == 0 && (cone[quantity].end(upper) == 0 || !is_typed(ranges[quantity].end(upper))))
        ranges[quantity].end(upper) = value;
  }
  return ranges;
}

}  // namespace

Repair repair_bounds(const Polytope& polytope, const Allowance& allowance, const Progress& progress) {
  std::vector<Range> ranges = ranges_of(polytope);
  std::vector<Range> start(ranges.size());
  std::vector<Range> widest(ranges.size());
  for (int quantity = 0; quantity < std::ssize(ranges); ++quantity) {
    const Range stated = ranges[quantity];
    Range range = ranges[quantity] = tidied(stated, quantity, allowance);
    if (range.lower > range.upper) return {{}, conflict_of_ends(quantity, stated)};
    // The hull never moves an equality, so one that may be noise becomes the narrowest of ranges.
    if (range.fixed() && range.upper != 0) range.upper = std::nextafter(range.upper, infinity);
    start[quantity] = range;
    widest[quantity] = {std::min(range.lower, stated.lower - allowance.of({quantity, false})),
                        std::max(range.upper, stated.upper + allowance.of({quantity, true}))};
  }
  Hull hull(polytope, progress, {.steady = true});
  if (!hull.widen(std::move(start), widest)) return {{}, hull.explain_conflict(polytope)};
  return {
      closed_up(hull, std::move(ranges), static_cast<int>(polytope.variables.size()), allowance, progress),
      {}};
}

}  // namespace inandout::prepare
