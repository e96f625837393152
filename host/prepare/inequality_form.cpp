#include "host/prepare/inequality_form.hpp"

#include <bit>
#include <unordered_map>

#include "host/prepare/memory.hpp"

namespace inandout::prepare {
namespace {

/// Writes quantities as functions of a hull's coordinates.
class Expander {
 public:
  explicit Expander(const Hull& hull) : hull_(hull), position_(hull.ranges().size(), -1) {
    for (const int quantity : hull.coordinates()) position_[quantity] = dimension_++;
  }

  int dimension() const { return dimension_; }

  /// Calls visit(coordinate, coefficient) for each term of the quantity, in order.
  template <class Visit>
  void for_terms(int quantity, const Visit& visit) const {
    if (position_[quantity] >= 0) return visit(position_[quantity], DoubleDouble{1});
    const Tableau& tableau = hull_.tableau();
    if (!tableau.is_basic(quantity)) return;
    for (const Tableau::Entry& entry : tableau.rows()[tableau.row_of(quantity)].entries)
      if (position_[entry.quantity] >= 0) visit(position_[entry.quantity], entry.coefficient.value);
  }

  std::vector<Term> terms_of(int quantity, double sign) const {
    std::vector<Term> terms;
    for_terms(quantity, [&](int coordinate, DoubleDouble coefficient) {
      terms.push_back({coordinate, sign * coefficient.high});
    });
    return terms;
  }

  /// The quantity's terms over the first one's coefficient, which is returned; 0 for a constant.
  double direction(int quantity, std::vector<std::pair<int, double>>& terms) const {
    terms.clear();
    double lead = 0;
    DoubleDouble inverse;
    for_terms(quantity, [&](int coordinate, DoubleDouble coefficient) {
      if (terms.empty()) {
        lead = coefficient.high;
        inverse = DoubleDouble{1} / coefficient;
      }
      terms.emplace_back(coordinate, (coefficient * inverse).high);
    });
    return lead;
  }

 private:
  const Hull& hull_;
  std::vector<int> position_;
  int dimension_ = 0;
};

std::vector<Limit> tightest_limits(const Hull& hull, const Expander& expander) {
  std::vector<Limit> limits;
  std::vector<double> distances;
  std::unordered_map<std::uint64_t, std::size_t> by_direction;
  std::vector<std::pair<int, double>> terms;
  std::vector<std::pair<int, double>> other_terms;
  for (int quantity = 0; quantity < std::ssize(hull.ranges()); ++quantity) {
    ProgressScope::poll_at(quantity);
    const double lead = expander.direction(quantity, terms);
    if (lead == 0) continue;
    std::uint64_t hash = 0;
    for (const auto& [coordinate, coefficient] : terms)
      hash = std::rotl(hash * 0x100000001b3 + coordinate, 23) ^ std::bit_cast<std::uint64_t>(coefficient);
    for (const bool upper : {false, true}) {
      if (std::isinf(hull.ranges()[quantity].end(upper))) continue;
      const Limit limit{quantity, upper};
      const double distance = slack_of(hull, limit) / std::abs(lead);
      const auto [found, fresh] = by_direction.try_emplace(2 * hash + (upper == (lead > 0)), limits.size());
      if (!fresh) expander.direction(limits[found->second].quantity, other_terms);
      if (fresh || terms != other_terms) {
        limits.push_back(limit);
        distances.push_back(distance);
      } else if (distance < distances[found->second]) {
        limits[found->second] = limit;
        distances[found->second] = distance;
      }
    }
  }
  return limits;
}

}  // namespace

double slack_of(const Hull& hull, Limit limit) {
  const double gap =
      (DoubleDouble{hull.ranges()[limit.quantity].end(limit.upper)} - hull.point()[limit.quantity]).high;
  return limit.upper ? gap : -gap;
}

InequalityForm inequality_form(const Hull& hull) {
  const Expander expander(hull);
  std::vector<Limit> limits = tightest_limits(hull, expander);
  const int rows = static_cast<int>(limits.size());
  const int d = expander.dimension();
  require_memory_for_rounding(d, rows, hull.variables());
  HybridMatrix normals(
      rows, d, [&](int i) { return expander.terms_of(limits[i].quantity, limits[i].upper ? 1 : -1); });
  Vector slacks(rows);
  for (int i = 0; i < rows; ++i) slacks[i] = slack_of(hull, limits[i]);
  return {Region(std::move(normals), std::move(slacks)), std::move(limits)};
}

HybridMatrix embedding_of(const Hull& hull) {
  const Expander expander(hull);
  return {hull.variables(), expander.dimension(),
          [&](int variable) { return expander.terms_of(variable, 1); }};
}

}  // namespace inandout::prepare
