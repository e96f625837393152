// Pivots fixed quantities out of the basis, short rows and columns first for sparsity (Markowitz 1957).
#include <queue>
#include <utility>

#include "host/prepare/hull.hpp"
#include "host/prepare/memory.hpp"

namespace inandout::prepare {
namespace {

constexpr std::size_t panel_rows = 24;
constexpr std::size_t least_entries_in_panel_row = 64;
/// A panel takes a pass over the whole tableau, so each of its pivots alone must change this share of it.
constexpr double least_share_changed = 0.125;

bool favours_panel(const Tableau& tableau, int row) {
  const std::vector<Tableau::Entry>& entries = tableau.rows()[row].entries;
  if (entries.size() < least_entries_in_panel_row) return false;
  int holders = tableau.count_of(entries.front().quantity);
  for (const Tableau::Entry& entry : entries) holders = std::min(holders, tableau.count_of(entry.quantity));
  return std::cmp_greater(holders, 2 * panel_rows) &&
         static_cast<double>(holders * entries.size()) >
             least_share_changed * static_cast<double>(tableau.entry_count() + tableau.rows().size());
}

/// The rows that are yet to be eliminated, the shortest first.
class PendingRows {
 public:
  PendingRows(const Tableau& tableau, const std::vector<int>& rows)
      : rows_(tableau.rows()), pending_(rows_.size()) {
    for (const int row : rows) pending_[row] = true;
    note_changes(rows);
  }

  /// A row is queued again whenever its length changes.
  void note_changes(const std::vector<int>& rows) {
    for (const int row : rows)
      if (pending_[row]) queue_.emplace(rows_[row].entries.size(), row);
  }

  int take() {
    while (!pending_[queue_.top().second] || queue_.top().first != rows_[queue_.top().second].entries.size())
      queue_.pop();
    pending_[queue_.top().second] = false;
    return queue_.top().second;
  }

 private:
  using Place = std::pair<std::size_t, int>;

  const std::vector<Tableau::Row>& rows_;
  std::vector<bool> pending_;
  std::priority_queue<Place, std::vector<Place>, std::greater<>> queue_;
};

}  // namespace

bool Hull::eliminate_equalities() {
  const std::vector<Tableau::Row>& rows = tableau_.rows();
  const std::vector<int> equalities =
      indices_where(rows.size(), [&](int row) { return ranges_[rows[row].basic].fixed(); });
  PendingRows pending(tableau_, equalities);
  std::vector<int> dependent;
  ProgressScope stage(*progress_, "eliminating equalities");
  for (std::size_t done = 0, checked_entries = tableau_.entry_count(); done < equalities.size();) {
    stage.set_share(static_cast<double>(done) / static_cast<double>(equalities.size()));
    ProgressScope::poll();
    if (tableau_.entry_count() > checked_entries + checked_entries / 4) {
      checked_entries = tableau_.entry_count();
      require_memory(bytes_for_tableau(0, checked_entries / 2), "eliminating the equalities");
    }
    std::vector<int> taken{pending.take()};
    if (done + panel_rows > equalities.size() || !favours_panel(tableau_, taken.front())) {
      pending.note_changes(eliminate(tableau_, taken.front(), dependent));
    } else {
      while (taken.size() < panel_rows) taken.push_back(pending.take());
      std::vector<bool> quantities(ranges_.size());
      for (const int row : taken) quantities[rows[row].basic] = true;
      Tableau panel = tableau_.with_rows_of(quantities);
      for (const int row : taken) eliminate(panel, row, dependent);
      tableau_.take_pivots_of(panel, taken);
      pending.note_changes(equalities);
    }
    done += taken.size();
  }
  measure(indices(rows.size()));
  return std::ranges::all_of(dependent, [&](int row) { return close_up(row); });
}

/// Returns the rows that changed. A row that has no free column is added to the `dependent` ones.
std::vector<int> Hull::eliminate(Tableau& tableau, int row, std::vector<int>& dependent) {
  const int entering = sparsest_column(tableau, row);
  if (entering < 0) {
    dependent.push_back(row);
    return {};
  }
  const int leaving = tableau.rows()[row].basic;
  values_[leaving] = ranges_[leaving].lower;
  inward_[leaving] = 0;
  --dimension_;
  return tableau.pivot(row, entering, values_[leaving] == 0 && !explain_);
}

/// Among the row's free columns that are not tiny, the one in fewest rows; -1 if there is none.
int Hull::sparsest_column(const Tableau& tableau, int row) const {
  constexpr double tiny = 1e-3;  // against the largest: such a pivot would cost three digits
  const std::vector<Tableau::Entry>& entries = tableau.rows()[row].entries;
  const auto size_of = [&](const Tableau::Entry& entry) {
    return ranges_[entry.quantity].fixed() ? 0 : std::abs(entry.rounded()) * units_[entry.quantity];
  };
  double largest = 0;
  for (const Tableau::Entry& entry : entries) largest = std::max(largest, size_of(entry));
  int best = -1;
  double least = infinity;
  for (const Tableau::Entry& entry : entries) {
    if (size_of(entry) <= tiny * largest) continue;
    const double score = tableau.count_of(entry.quantity) - size_of(entry) / (2 * largest);
    if (score >= least) continue;
    least = score;
    best = entry.quantity;
  }
  return best;
}

}  // namespace inandout::prepare
