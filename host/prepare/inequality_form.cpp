#include "host/prepare/inequality_form.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "host/prepare/memory.hpp"

namespace inandout::prepare {
namespace {

std::vector<Term> terms_of(const Expander& expander, int quantity, double sign) {
  std::vector<Term> terms;
  expander.for_terms(quantity, [&](int coordinate, DoubleDouble coefficient) {
    terms.push_back({coordinate, sign * coefficient.high});
  });
  return terms;
}

/// The quantity's terms over the first one's coefficient, which is returned; 0 for a constant.
double direction_of(const Expander& expander, int quantity, std::vector<std::pair<int, double>>& terms) {
  terms.clear();
  double lead = 0;
  DoubleDouble inverse;
  expander.for_terms(quantity, [&](int coordinate, DoubleDouble coefficient) {
    if (terms.empty()) {
      lead = coefficient.high;
      inverse = DoubleDouble{1} / coefficient;
    }
    terms.emplace_back(coordinate, (coefficient * inverse).high);
  });
  return lead;
}

/// The tightest limit in each direction.
struct Directions {
  explicit Directions(const Hull& hull);

  std::vector<Limit> limits;
  std::vector<double> distances;      ///< from the hull's point
  std::vector<std::uint64_t> hashes;  ///< those of opposite directions differ in their last bit alone
  /// Places in those lists, or -1, with open addressing: a node for each row would cost more than all else
  /// here.
  std::vector<int> table;

  /// Where the table has this hash, or else room for it.
  std::size_t slot_of(std::uint64_t hash) const {
    auto slot = static_cast<std::size_t>(scatter(hash / 2) * static_cast<double>(table.size()));
    while (table[slot] >= 0 && hashes[table[slot]] != hash) slot = (slot + 1) % table.size();
    return slot;
  }
};

Directions::Directions(const Hull& hull) : table(4 * hull.ranges().size(), -1) {
  const Expander expander(hull);
  std::vector<std::pair<int, double>> terms;
  std::vector<std::pair<int, double>> other_terms;
  for (int quantity = 0; quantity < std::ssize(hull.ranges()); ++quantity) {
    ProgressScope::poll_at(quantity);
    const double lead = direction_of(expander, quantity, terms);
    if (lead == 0) continue;
    std::uint64_t hash = 0;
    for (const auto& [coordinate, coefficient] : terms)
      hash = std::rotl(hash * 0x100000001b3 + coordinate, 23) ^ std::bit_cast<std::uint64_t>(coefficient);
    for (const bool upper : {false, true}) {
      if (std::isinf(hull.ranges()[quantity].end(upper))) continue;
      const Limit limit{quantity, upper};
      const double distance = slack_of(hull, limit) / std::abs(lead);
      const std::uint64_t signed_hash = 2 * hash + (upper == (lead > 0));
      int& found = table[slot_of(signed_hash)];
      const bool fresh = found < 0;
      if (fresh) found = static_cast<int>(limits.size());
      if (!fresh) direction_of(expander, limits[found].quantity, other_terms);
      if (fresh || terms != other_terms) {
        limits.push_back(limit);
        distances.push_back(distance);
        hashes.push_back(signed_hash);
      } else if (distance < distances[found]) {
        limits[found] = limit;
        distances[found] = distance;
      }
    }
  }
}

}  // namespace

std::vector<Limit> tightest_limits(const Hull& hull) { return Directions(hull).limits; }

std::vector<bool> pinched_quantities(const Hull& hull, double share) {
  const Directions directions(hull);
  std::vector<bool> pinched(hull.ranges().size());
  for (std::size_t one = 0; one < directions.limits.size(); ++one) {
    const std::uint64_t hash = directions.hashes[one];
    const int opposite = directions.table[directions.slot_of(hash ^ 1U)];
    // A direction whose hash another has taken is not in the table.
    if (opposite < 0 || std::cmp_not_equal(directions.table[directions.slot_of(hash)], one)) continue;
    const double distance = directions.distances[one];
    if (distance + directions.distances[opposite] <= share * std::abs(distance))
      pinched[directions.limits[one].quantity] = true;
  }
  return pinched;
}

double slack_of(const Hull& hull, Limit limit) {
  const double gap =
      (DoubleDouble{hull.ranges()[limit.quantity].end(limit.upper)} - hull.point()[limit.quantity]).high;
  return limit.upper ? gap : -gap;
}

InequalityForm inequality_form(const Hull& hull) {
  const Expander expander(hull);
  std::vector<Limit> limits = tightest_limits(hull);
  const int rows = static_cast<int>(limits.size());
  const int d = expander.dimension();
  require_memory(bytes_for_rounding(d, rows, hull.variables()),
                 fmt::format("rounding a body of dimension {}", d));
  HybridMatrix normals(
      rows, d, [&](int i) { return terms_of(expander, limits[i].quantity, limits[i].upper ? 1 : -1); });
  Vector slacks(rows);
  for (int i = 0; i < rows; ++i) slacks[i] = slack_of(hull, limits[i]);
  return {Region(std::move(normals), std::move(slacks)), std::move(limits)};
}

std::vector<double> shift_of(const Hull& hull) {
  std::vector<double> shift(hull.variables());
  for (std::size_t variable = 0; variable < shift.size(); ++variable) {
    const Range range = hull.ranges()[variable];
    // Adding 0 turns -0 into 0.
    shift[variable] = (range.fixed() ? range.lower : hull.point()[variable].high) + 0.0;
  }
  return shift;
}

HybridMatrix embedding_of(const Hull& hull) {
  const Expander expander(hull);
  return {hull.variables(), expander.dimension(),
          [&](int variable) { return terms_of(expander, variable, 1); }};
}

}  // namespace inandout::prepare
