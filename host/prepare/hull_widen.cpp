// The dual simplex method behind `Hull::widen`, which answers each proof of emptiness by moving a bound.
#include <utility>

#include "host/prepare/hull.hpp"

namespace inandout::prepare {

bool Hull::widen(std::vector<Range> ranges, const std::vector<Range>& widest) {
  const std::vector<Range> stated = std::exchange(ranges_, std::move(ranges));
  strict_ = false;
  place_columns();
  if (!eliminate_equalities()) return false;
  for (std::size_t step = 0;; ++step) {
    progress_->poll("repairing bounds");
    require_progress(step);
    const int row = worst_row();
    if (row < 0) break;
    if (!statuses_[row].stuck) {
      dual_pivot(row);
    } else if (!give_way(row, stated, widest)) {
      return false;
    }
  }
  step_inside(0);
  for (int row = 0; row < std::ssize(statuses_); ++row) point_[tableau_.rows()[row].basic] = {value_of(row)};
  return true;
}

/// Moves one bound of a stuck row: if possible one that can close the gap alone, and then the one likeliest
/// to be noise, by the effect that it can have and by its digits. False if none can move further.
bool Hull::give_way(int row, const std::vector<Range>& stated, const std::vector<Range>& widest) {
  const Conflict conflict = conflict_in(row);
  std::pair best{false, 0.0};
  Limit chosen;
  for (std::size_t k = 0; k < conflict.limits.size(); ++k) {
    const auto [quantity, upper] = conflict.limits[k];
    const double effect =
        conflict.weights[k] * std::abs(widest[quantity].end(upper) - ranges_[quantity].end(upper));
    const std::pair merit{effect >= conflict.miss, effect * noisiness_of(stated[quantity].end(upper))};
    if (merit <= best) continue;
    best = merit;
    chosen = conflict.limits[k];
  }
  if (best.second == 0) {
    conflict_ = conflict;
    return false;
  }

  const auto [quantity, upper] = chosen;
  // In the basis, the new bound's rounding error reaches no other quantity.
  if (best.first && !tableau_.is_basic(quantity)) {
    costs_[tableau_.rows()[row].basic] = fresh_cost(tableau_.rows()[row].basic);
    pivot(row, quantity, statuses_[row].direction);
  }
  const double bound = best.first ? value_of(row) : widest[quantity].end(upper);
  ranges_[quantity].end(upper) = values_[quantity] = bound;
  measure(tableau_.is_basic(quantity) ? std::vector{row} : tableau_.rows_with(quantity));
  return true;
}

}  // namespace inandout::prepare
