// Many pivots at once, for a dense tableau. A row is then rewritten once for them all, and the arithmetic
// runs in vector registers.
#include "host/prepare/indices.hpp"
#include "host/prepare/roundoff.hpp"
#include "host/prepare/tableau.hpp"

namespace inandout::prepare {
namespace {

constexpr int lanes = 8;

/// A stretch of a dense row, with each part of its coefficients side by side.
struct Stretch {
  std::array<double, lanes> high{}, low{}, first_drift{}, second_drift{}, size_of_terms{};

  ErrorBounded at(std::size_t lane) const {
    return {{high[lane], low[lane]}, {first_drift[lane], second_drift[lane]}};
  }
  void add(std::size_t lane, const ErrorBounded& term) {
    const ErrorBounded sum = at(lane) + term;
    high[lane] = sum.value.high;
    low[lane] = sum.value.low;
    first_drift[lane] = sum.drift[0];
    second_drift[lane] = sum.drift[1];
    size_of_terms[lane] += std::abs(term.value.high);
  }
};
using DenseRow = std::vector<Stretch>;

INANDOUT_WITH_FMA void add_multiple(Stretch* __restrict sums, const ErrorBounded factor,
                                    const Stretch* __restrict row, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k)
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
    for (int lane = 0; lane < lanes; ++lane) sums[k].add(lane, factor * row[k].at(lane));
}

/// Rows that are solved in terms of columns alone.
class SolvedRows {
 public:
  SolvedRows(const std::vector<Tableau::Row>& rows, std::size_t quantities)
      : places_(quantities, -1), solved_(quantities, -1) {
    for (const Tableau::Row& row : rows)
      for (const Tableau::Entry& entry : row.entries) places_[entry.quantity] = 0;
    columns_ = indices_where(quantities, [&](int quantity) { return places_[quantity] == 0; });
    for (int place = 0; const int quantity : columns_) places_[quantity] = place++;
    for (const Tableau::Row& row : rows) {
      solved_[row.basic] = static_cast<int>(rows_.size());
      DenseRow& dense = rows_.emplace_back(stretches());
      for (const Tableau::Entry& entry : row.entries) add(dense, entry);
    }
  }

  /// Replaces their quantities in the row.
  void substitute_in(Tableau::Row& row) const {
    if (std::ranges::none_of(row.entries,
                             [&](const Tableau::Entry& entry) { return solved_[entry.quantity] >= 0; }))
      return;
    DenseRow sums(stretches());
    std::size_t untouched = 0;
    for (const Tableau::Entry& entry : row.entries)
      if (solved_[entry.quantity] >= 0) {
        add_multiple(sums.data(), entry.coefficient, rows_[solved_[entry.quantity]].data(), sums.size());
      } else if (places_[entry.quantity] >= 0) {
        add(sums, entry);
      } else {
        row.entries[untouched++] = entry;
      }
    row.entries.resize(untouched);
    row.entries.reserve(untouched + columns_.size());
    Roundoff roundoff(static_cast<std::uint64_t>(row.basic) << 32U | columns_.size());
    for (std::size_t place = 0; place < columns_.size(); ++place) {
      const Stretch& stretch = sums[place / lanes];
      if (ErrorBounded sum = stretch.at(place % lanes);
          roundoff.leaves(sum, stretch.size_of_terms[place % lanes], row.doubt))
        row.entries.push_back({columns_[place], sum});
    }
    std::ranges::inplace_merge(row.entries, row.entries.begin() + static_cast<std::ptrdiff_t>(untouched), {},
                               &Tableau::Entry::quantity);
  }

 private:
  std::size_t stretches() const { return (columns_.size() + lanes - 1) / lanes; }
  void add(DenseRow& row, const Tableau::Entry& entry) const {
    row[places_[entry.quantity] / lanes].add(places_[entry.quantity] % lanes, entry.coefficient);
  }

  std::vector<int> columns_;
  std::vector<int> places_;  ///< of each quantity among those
  std::vector<int> solved_;  ///< the row of each quantity
  std::vector<DenseRow> rows_;
};

}  // namespace

void Tableau::take_pivots_of(const Tableau& panel, const std::vector<int>& rows) {
  std::vector<Row> solved;
  for (const int row : rows) {
    if (panel.rows_[row].basic != rows_[row].basic) solved.push_back(panel.rows_[row]);
    rows_[row] = panel.rows_[row];
  }
  row_of_ = panel.row_of_;
  const SolvedRows substitution(solved, row_of_.size());
  for_each_row(rows_.size(), entry_count_ / rows_.size(),
               [&](std::size_t row) { substitution.substitute_in(rows_[row]); });
  index_columns();
}

}  // namespace inandout::prepare
