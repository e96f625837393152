// The dual simplex method behind `Hull::search`.
#include "host/prepare/hull.hpp"
#include "host/prepare/tolerances.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {
namespace {

/// The room between a value and one end of its range; exactly 0 where that is within the noise of its terms.
double room(double value, double magnitude, Range range, bool upper) {
  const double bound = range.end(upper);
  const double gap = upper ? bound - value : value - bound;
  // A little under the tolerance, so that a more exact sum cannot then put the gap beyond it.
  const double noise = 0.9 * tolerance::gap * (magnitude + std::abs(bound));
  return std::isfinite(bound) && std::abs(gap) <= noise ? 0 : gap;
}

/// A steady search takes no pivot that is smaller than this share of the best on offer.
constexpr double least_pivot = 1e-4;

}  // namespace

bool Hull::search() {
  if (!run_dual_simplex()) return false;
  // Give the infinitesimal the largest value, up to 1, that uses at most half of any finite room.
  double share = 1;
  for (int quantity = 0; quantity < std::ssize(ranges_); ++quantity) {
    const RowStatus status = tableau_.is_basic(quantity)
                                 ? statuses_[tableau_.row_of(quantity)]
                                 : RowStatus{values_[quantity], perturbation_of(quantity)};
    if (status.perturbation == 0) continue;
    const double left = room(status.value, status.magnitude, ranges_[quantity], status.perturbation > 0);
    share = std::min(share, left / (2 * std::abs(status.perturbation)));
  }
  step_inside(share);
  return true;
}

bool Hull::search_until(const std::function<bool()>& enough) {
  if (!run_dual_simplex(enough)) return false;
  step_inside(0);
  return true;
}

/// Allows far more steps than the simplex method takes, unless rounding has made it cycle.
void Hull::require_progress(std::size_t step) const {
  if (step >= 1000 + 10 * ranges_.size())
    throw NotConverged(
        "double precision cannot decide the body's dimension: the search for a point inside it "
        "does not settle. State its equalities as such, or widen its thinnest directions");
}

/// At the current vertex, to the last digit; exactly 0 where its terms cancel.
double Hull::value_of(int row) const {
  DoubleDouble sum;
  for (const Tableau::Entry& entry : tableau_.rows()[row].entries)
    sum = sum + entry.coefficient.value * DoubleDouble{values_[entry.quantity]};
  return std::abs(sum.high) > tolerance::arithmetic * statuses_[row].magnitude ? sum.high : 0;
}

void Hull::step_inside(double share) {
  for (int quantity = 0; quantity < std::ssize(ranges_); ++quantity)
    if (!tableau_.is_basic(quantity))
      point_[quantity] = DoubleDouble{values_[quantity]} + DoubleDouble{share * perturbation_of(quantity)};
  tableau_.evaluate(point_);
}

/// Asks `enough` before each pivot.
bool Hull::run_dual_simplex(const std::function<bool()>& enough) {
  for (std::size_t step = 0;; ++step) {
    require_progress(step);
    progress_->poll(strict_ ? "finding hidden equalities" : "solving a linear program");
    const int row = worst_row();
    if (row < 0) return true;
    if (statuses_[row].stuck) {
      if (!close_up(row)) return false;
    } else if (!enough || !enough()) {
      dual_pivot(row);
    } else {
      return true;
    }
  }
}

int Hull::worst_row() {
  if (statuses_.empty()) return -1;
  const int worst = urgent_rows_.winner([&](int row) { return statuses_[row].urgency(); });
  return statuses_[worst].direction == 0 ? -1 : worst;
}

void Hull::dual_pivot(int row) {
  const Tableau::Row& relation = tableau_.rows()[row];
  const int direction = statuses_[row].direction;
  const auto effect_of = [&](const Tableau::Entry& entry) {
    const bool helps =
        !ranges_[entry.quantity].fixed() && direction * inward_[entry.quantity] * entry.rounded() >= 0;
    return helps ? std::abs(entry.rounded()) * units_[entry.quantity] : -1;
  };
  double least = 0;
  if (caution_.steady)
    for (const Tableau::Entry& entry : relation.entries)
      least = std::max(least, least_pivot * effect_of(entry));
  int entering = -1;
  double ratio = infinity;
  for (const Tableau::Entry& entry : relation.entries) {
    if (effect_of(entry) < least) continue;
    const double own = costs_[entry.quantity] / std::abs(entry.rounded());
    if (entering >= 0 && own >= ratio) continue;
    ratio = own;
    entering = entry.quantity;
  }
  // A column between its bounds enters only once, so the objective may start afresh when one does.
  if (inward_[entering] == 0) {
    costs_[relation.basic] = fresh_cost(relation.basic, tableau_.count_of(entering));
  } else {
    costs_[relation.basic] = ratio;
    for (const Tableau::Entry& entry : relation.entries) {
      double& cost = costs_[entry.quantity];
      cost =
          std::max(cost - ratio * direction * inward_[entry.quantity] * entry.rounded(), least_cost * cost);
    }
  }
  pivot(row, entering, direction);
}

/// Pivots, and leaves the row's quantity at its lower bound if `side` is 1, or at its upper if it is -1.
void Hull::pivot(int row, int entering, int side) {
  const int leaving = tableau_.rows()[row].basic;
  const bool fixed = ranges_[leaving].fixed();
  values_[leaving] = ranges_[leaving].end(side < 0);
  inward_[leaving] = fixed ? 0 : side;
  dimension_ += static_cast<int>(ranges_[entering].fixed()) - static_cast<int>(fixed);
  measure(tableau_.pivot(row, entering, fixed && values_[leaving] == 0 && !explain_));
}

Hull::RowStatus Hull::status_of(int row) const {
  const Tableau::Row& relation = tableau_.rows()[row];
  RowStatus status;
  double squared_length = 0;
  bool can_rise = false;
  bool can_fall = false;
  for (const Tableau::Entry& entry : relation.entries) {
    const int column = entry.quantity;
    const double coefficient = entry.rounded();
    status.value += coefficient * values_[column];
    status.magnitude += (std::abs(coefficient) + entry.coefficient.sensitivity()) * std::abs(values_[column]);
    if (ranges_[column].fixed()) continue;
    status.perturbation += coefficient * perturbation_of(column);
    squared_length += coefficient * units_[column] * coefficient * units_[column];
    can_rise |= coefficient * inward_[column] >= 0;
    can_fall |= coefficient * inward_[column] <= 0;
  }
  if (caution_.coarse) status.magnitude += unseen_terms_of(row);
  const Range range = ranges_[relation.basic];
  if (range.fixed()) return status;
  const double unit = units_[relation.basic];
  for (const int direction : {1, -1}) {
    const double left = room(status.value, status.magnitude, range, direction < 0);
    const double shortfall = unit - direction * status.perturbation;
    if (left > 0 || (left == 0 && (!strict_ || shortfall < unit / 2)) || status.finite) continue;
    status.direction = direction;
    status.finite = left < 0;
    status.stuck = !(direction > 0 ? can_rise : can_fall);
    status.merit = (status.finite ? -left : shortfall) / std::sqrt(unit * unit + squared_length);
    // A pivot in a long row fills the tableau, and the short ones often settle it on their way.
    status.merit /= std::pow(relation.entries.size() + 1, 2);
  }
  return status;
}

void Hull::measure(const std::vector<int>& rows) {
  if (rows.empty()) return;
  for_each_row(rows.size(), tableau_.rows()[rows.back()].entries.size() / 4,
               [&](std::size_t k) { statuses_[rows[k]] = status_of(rows[k]); });
  for (const int row : rows) urgent_rows_.note_change(row);
}

double Hull::perturbation_of(int quantity) const { return inward_[quantity] * units_[quantity]; }

/// A column that many rows hold is dear, as a pivot in it rewrites them all.
double Hull::fresh_cost(int quantity, int holders) const {
  return (1 + scatter(quantity)) * (1 + holders) / units_[quantity];
}

}  // namespace inandout::prepare
