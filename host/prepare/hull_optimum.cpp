// The primal simplex method behind `Hull::maximise`.
#include "host/prepare/hull.hpp"
#include "host/prepare/tolerances.hpp"

namespace inandout::prepare {
namespace {

/// After this many steps without gain, the rule of Bland (1977) takes over, since it cannot cycle.
constexpr int patience = 200;

}  // namespace

std::optional<double> Hull::maximise(int quantity, const std::vector<Place>& start) {
  strict_ = false;
  if (!settle_ranges()) return std::nullopt;
  place_columns();
  if (!eliminate_equalities()) return std::nullopt;
  // Having no bounds, the quantity never leaves its row.
  const int objective = tableau_.row_of(quantity);
  if (!start.empty()) start_from(start, objective);
  if (!run_dual_simplex()) return std::nullopt;
  int stalls = 0;
  for (std::size_t step = 0;; ++step) {
    progress_->poll("solving a linear program");
    require_progress(step);
    const Tableau::Entry* entry = best_column(objective, stalls > patience);
    if (entry == nullptr) break;
    const double length = advance(entry->quantity, entry->rounded() > 0 ? 1 : -1, stalls > patience);
    if (length == infinity) return infinity;
    stalls = length > 0 ? 0 : stalls + 1;
  }
  const double optimum = value_of(objective);
  return std::abs(optimum) > tolerance::gap * statuses_[objective].magnitude ? optimum : 0;
}

/// Goes to the vertex, as far as the tableau agrees that it is one.
void Hull::start_from(const std::vector<Place>& start, int objective) {
  const std::vector<Tableau::Row>& rows = tableau_.rows();
  const auto bound_side = [&](int quantity) {
    if (start[quantity] == Place::basic || start[quantity] == Place::free) return 0;
    const bool upper = start[quantity] == Place::upper;
    return std::isinf(ranges_[quantity].end(upper)) ? 0 : (upper ? -1 : 1);
  };
  for (int row = 0; row < std::ssize(rows); ++row) {
    const int side = bound_side(rows[row].basic);
    if (side == 0) continue;
    progress_->poll("checking the optimum", static_cast<double>(row) / static_cast<double>(rows.size()));
    int entering = -1;
    double largest = 0;
    for (const Tableau::Entry& entry : rows[row].entries) {
      if (bound_side(entry.quantity) != 0 || ranges_[entry.quantity].fixed()) continue;
      if (std::abs(entry.rounded()) <= largest) continue;
      largest = std::abs(entry.rounded());
      entering = entry.quantity;
    }
    if (entering >= 0) pivot(row, entering, side);
  }
  // With the objective's own costs, the dual pivots that correct the solver stay near the optimum.
  double steepest = 0;
  for (const Tableau::Entry& entry : rows[objective].entries)
    steepest = std::max(steepest, std::abs(entry.rounded()) * units_[entry.quantity]);
  for (const int column : coordinates()) {
    costs_[column] = (steepest > 0 ? least_cost * steepest : 1) * fresh_cost(column);
    if (bound_side(column) == 0) continue;
    inward_[column] = bound_side(column);
    values_[column] = ranges_[column].end(inward_[column] < 0);
  }
  for (const Tableau::Entry& entry : rows[objective].entries)
    costs_[entry.quantity] += std::abs(entry.rounded());
  measure(indices(rows.size()));
}

/// The column that raises the row fastest, or the first that raises it; null if none does.
const Tableau::Entry* Hull::best_column(int row, bool first) const {
  const Tableau::Entry* best = nullptr;
  double fastest = 0;
  for (const Tableau::Entry& entry : tableau_.rows()[row].entries) {
    if (ranges_[entry.quantity].fixed() || inward_[entry.quantity] * entry.rounded() < 0) continue;
    if (first) return &entry;
    const double rate = std::abs(entry.rounded()) * units_[entry.quantity];
    if (rate <= fastest) continue;
    fastest = rate;
    best = &entry;
  }
  return best;
}

/// Moves a column until a bound stops it, and returns how far. Of the rows that stop it within rounding of
/// the first, the one that moves fastest leaves the basis (Harris 1973), or else the lowest quantity.
double Hull::advance(int column, int direction, bool lowest) {
  struct Stop {
    int row;
    double rate;
    double length;
  };
  const double far_end = ranges_[column].end(direction > 0);
  const double whole = std::abs(far_end - values_[column]);
  double reach = whole;
  std::vector<Stop> stops;
  for (const int row : tableau_.rows_with(column)) {
    const double rate = direction * tableau_.coefficient(row, column);
    const double bound = ranges_[tableau_.rows()[row].basic].end(rate > 0);
    if (std::isinf(bound)) continue;
    stops.push_back({row, rate, std::max(0.0, (bound - value_of(row)) / rate)});
    reach = std::min(reach, stops.back().length + tolerance::silent_gap * std::abs(bound / rate));
  }
  std::erase_if(stops, [&](const Stop& stop) { return stop.length > reach; });
  if (stops.empty()) {
    if (whole == infinity) return infinity;
    values_[column] = far_end;
    inward_[column] = -direction;
    measure(tableau_.rows_with(column));
    return whole;
  }
  const Stop stop = std::ranges::max(stops, {}, [&](const Stop& candidate) {
    const int basic = tableau_.rows()[candidate.row].basic;
    return lowest ? -basic : std::abs(candidate.rate) / units_[basic];
  });
  pivot(stop.row, column, stop.rate > 0 ? -1 : 1);
  return stop.length;
}

}  // namespace inandout::prepare
