#include "host/prepare/hull.hpp"

#include <cassert>

#include "host/prepare/tolerances.hpp"

namespace inandout::prepare {

Conflict conflict_of_ends(int quantity, Range range) {
  return {{{quantity, false}, {quantity, true}},
          (range.upper - range.lower) / (std::abs(range.upper) + std::abs(range.lower)),
          {1, 1},
          range.lower - range.upper};
}

Hull::Hull(const Polytope& polytope, const Progress& progress, Caution caution)
    : Hull(Tableau(polytope), ranges_of(polytope), units_of(polytope), progress) {
  caution_ = caution;
  for (const Tableau::Row& row : tableau_.rows())
    for (const Tableau::Entry& entry : row.entries)
      rounded_terms_[row.basic] += entry.coefficient.sensitivity() * units_[entry.quantity];
}

Hull::Hull(Tableau tableau, std::vector<Range> ranges, std::vector<double> units, const Progress& progress)
    : tableau_(std::move(tableau)),
      ranges_(std::move(ranges)),
      units_(std::move(units)),
      rounded_terms_(ranges_.size()),
      progress_(&progress),
      values_(ranges_.size()),
      inward_(ranges_.size()),
      costs_(ranges_.size()),
      statuses_(tableau_.rows().size()),
      urgent_rows_(static_cast<int>(statuses_.size())),
      point_(ranges_.size()) {}

bool Hull::reduce() {
  if (!settle_ranges()) return false;
  place_columns();
  return eliminate_equalities() && search_until([] { return true; });
}

Hull Hull::relaxed_to(std::vector<bool> quantities) const {
  std::vector<Range> ranges = ranges_;
  for (std::size_t quantity = 0; quantity < ranges.size(); ++quantity) {
    if (ranges[quantity].fixed()) quantities[quantity] = true;
    if (!quantities[quantity]) ranges[quantity] = {-infinity, infinity};
  }
  Hull part(tableau_.with_rows_of(quantities), std::move(ranges), units_, *progress_);
  part.rounded_terms_ = rounded_terms_;
  part.caution_ = caution_;
  return part;
}

bool Hull::search_among(const std::vector<bool>& suspects) {
  Hull part = relaxed_to(suspects);
  const bool found = part.reduce() && part.search();
  for (std::size_t quantity = 0; quantity < ranges_.size(); ++quantity)
    if (part.ranges_[quantity].fixed()) ranges_[quantity] = part.ranges_[quantity];
  if (part.doubt_) note_doubt(*part.doubt_);
  conflict_ = part.conflict_;
  return found && reduce();
}

// The conflict that was found leans on equalities that are no longer in the tableau, so it is found again.
Conflict Hull::explain_conflict(const Polytope& polytope) const {
  std::vector<bool> involved(ranges_.size());
  for (std::size_t quantity = 0; quantity < ranges_.size(); ++quantity)
    involved[quantity] = ranges_[quantity].fixed();
  for (const Limit limit : conflict_.limits) involved[limit.quantity] = true;
  Hull again(polytope, *progress_, {.steady = caution_.steady});
  for (std::size_t quantity = 0; quantity < ranges_.size(); ++quantity)
    if (!involved[quantity]) again.ranges_[quantity] = {-infinity, infinity};
  again = again.relaxed_to(std::move(involved));
  again.explain_ = true;
  again.strict_ = false;
  return again.reduce() && again.run_dual_simplex() ? conflict_ : again.conflict_;
}

Hull Hull::recession_cone() const {
  std::vector<Range> ranges = ranges_;
  for (Range& range : ranges)
    range = {std::isfinite(range.lower) ? 0 : -infinity, std::isfinite(range.upper) ? 0 : infinity};
  return cone(std::move(ranges));
}

Hull Hull::cone(std::vector<Range> ranges) const {
  Hull result(tableau_, std::move(ranges), units_, *progress_);
  result.caution_.steady = caution_.steady;
  return result;
}

std::vector<int> Hull::coordinates() const {
  return indices_where(ranges_.size(), [&](int quantity) {
    return !tableau_.is_basic(quantity) && !ranges_[quantity].fixed();
  });
}

void Hull::move(std::span<const double> step) {
  const std::vector<int> columns = coordinates();
  assert(step.size() == columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k)
    point_[columns[k]] = point_[columns[k]] + DoubleDouble{step[k]};
  tableau_.evaluate(point_);
}

void Hull::move_to(const std::vector<DoubleDouble>& values) {
  for (const int column : coordinates()) point_[column] = values[column];
  tableau_.evaluate(point_);
}

// Each pivot multiplies the scaled determinant of the basis by more than `cancellation`, so they are few.
void Hull::balance(const std::vector<double>& sizes) {
  constexpr double cancellation = 1e3;
  bool changed = true;
  for (int sweep = 0; changed && sweep < 50; ++sweep) {
    changed = false;
    for (int variable = 0; variable < variables(); ++variable) {
      if (!tableau_.is_basic(variable)) continue;
      const int row = tableau_.row_of(variable);
      int entering = -1;
      double largest = cancellation * sizes[variable];
      for (const Tableau::Entry& entry : tableau_.rows()[row].entries) {
        const double term = std::abs(entry.rounded()) * sizes[entry.quantity];
        if (term <= largest || ranges_[entry.quantity].fixed()) continue;
        largest = term;
        entering = entry.quantity;
      }
      if (entering < 0) continue;
      progress_->poll("choosing coordinates");
      tableau_.pivot(row, entering);
      changed = true;
    }
  }
}

/// Closes up each range whose ends are within rounding. False if one is the wrong way round by more.
bool Hull::settle_ranges() {
  for (int quantity = 0; quantity < std::ssize(ranges_); ++quantity) {
    Range& range = ranges_[quantity];
    if (range.fixed() || !std::isfinite(range.upper - range.lower)) continue;
    const Conflict ends = conflict_of_ends(quantity, range);
    if (ends.gap < -tolerance::gap) {
      conflict_ = ends;
      return false;
    }
    if (ends.gap > tolerance::gap) continue;
    note_doubt(ends);
    range.upper = range.lower;
  }
  return true;
}

/// Puts each column at the point of its range nearest to 0.
void Hull::place_columns() {
  dimension_ = variables();
  for (int quantity = 0; quantity < std::ssize(ranges_); ++quantity) {
    ProgressScope::poll_at(quantity);
    const Range range = ranges_[quantity];
    if (tableau_.is_basic(quantity)) continue;
    values_[quantity] = std::clamp(0.0, range.lower, range.upper);
    inward_[quantity] = range.lower >= 0 ? 1 : (range.upper <= 0 ? -1 : 0);
    costs_[quantity] = fresh_cost(quantity, tableau_.count_of(quantity));
  }
  fix(indices_where(ranges_.size(),
                    [&](int quantity) { return !tableau_.is_basic(quantity) && ranges_[quantity].fixed(); }));
}

/// Takes a row that allows no dual pivot, and fixes all its quantities. False if it proves the body empty.
bool Hull::close_up(int row) {
  ProgressScope::poll();
  const Conflict conflict = conflict_in(row);
  if (conflict.gap < -tolerance::gap) {
    conflict_ = conflict;
    return false;
  }
  if (tableau_.rows()[row].doubt > tolerance::silent_coefficient ||
      std::abs(conflict.gap) > tolerance::silent_gap)
    note_doubt(conflict);
  const int basic = tableau_.rows()[row].basic;
  const double bound = ranges_[basic].end(statuses_[row].direction < 0);
  ranges_[basic] = {bound, bound};
  std::vector<int> columns;
  for (const Limit& limit : conflict.limits)
    if (!ranges_[limit.quantity].fixed()) columns.push_back(limit.quantity);
  fix(columns);
  // Any gap goes to the largest term, which it changes least.
  const int largest = conflict.limits.front().quantity;
  if (largest != basic && values_[largest] != 0) pivot(row, largest, 1);
  measure({row});
  return true;
}

Conflict Hull::conflict_in(int row) const {
  const Tableau::Row& relation = tableau_.rows()[row];
  const RowStatus& status = statuses_[row];
  const bool upper = status.direction < 0;
  const double bound = ranges_[relation.basic].end(upper);
  std::vector<std::pair<double, Limit>> terms{{std::abs(bound), {relation.basic, upper}}};
  DoubleDouble excess{-bound};
  for (const Tableau::Entry& entry : relation.entries) {
    const DoubleDouble term = entry.coefficient.value * DoubleDouble{values_[entry.quantity]};
    excess = excess + term;
    terms.push_back({std::abs(term.high), {entry.quantity, (entry.rounded() > 0) != upper}});
  }
  std::ranges::stable_sort(terms, std::greater{}, [](const auto& term) { return term.first; });
  Conflict conflict;
  for (const auto& [size, limit] : terms) {
    conflict.limits.push_back(limit);
    conflict.weights.push_back(
        limit.quantity == relation.basic ? 1 : std::abs(tableau_.coefficient(row, limit.quantity)));
  }
  conflict.miss = std::abs(excess.high);
  if (excess.high != 0) conflict.gap = excess.high / (status.magnitude + std::abs(bound));
  if (upper) conflict.gap = -conflict.gap;
  if (ranges_[relation.basic].fixed()) conflict.gap = -std::abs(conflict.gap);
  if (conflict.gap < -tolerance::gap && std::abs(excess.high) <= tolerance::gap * unseen_terms_of(row))
    conflict.gap = -tolerance::gap;
  return conflict;
}

double Hull::unseen_terms_of(int row) const {
  const Tableau::Row& relation = tableau_.rows()[row];
  double size = rounded_terms_[relation.basic];
  for (const Tableau::Entry& entry : relation.entries)
    size += std::abs(entry.rounded()) * rounded_terms_[entry.quantity];
  return size;
}

void Hull::note_doubt(Conflict conflict) {
  if (!doubt_ || std::abs(conflict.gap) > std::abs(doubt_->gap)) doubt_ = std::move(conflict);
}

/// Fixes them at their values. They go together, as a long row may hold them all.
void Hull::fix(const std::vector<int>& columns) {
  std::vector<int> rows;
  std::vector<int> zeros;
  dimension_ -= static_cast<int>(columns.size());
  for (const int column : columns) {
    ranges_[column] = {values_[column], values_[column]};
    inward_[column] = 0;
    std::ranges::copy(tableau_.rows_with(column), std::back_inserter(rows));
    if (values_[column] == 0 && !explain_) zeros.push_back(column);
  }
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  tableau_.erase_columns(zeros, rows);
  measure(rows);
}

}  // namespace inandout::prepare
