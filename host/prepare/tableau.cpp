#include "host/prepare/tableau.hpp"

#include <bit>
#include <cassert>
#include <mutex>
#include <utility>

#include "host/prepare/memory.hpp"
#include "host/prepare/quantities.hpp"
#include "host/prepare/roundoff.hpp"

namespace inandout::prepare {
namespace {

using Entry = Tableau::Entry;
using Row = Tableau::Row;

template <class Entries>
auto position_of(Entries& entries, int quantity) {
  return std::ranges::lower_bound(entries, quantity, {}, &Entry::quantity);
}

/// Adds `term` to `sum`, and says whether more than noise is left.
inline bool accumulate(ErrorBounded& sum, const ErrorBounded& term, Roundoff& roundoff, Row& row) {
  const double size_of_terms = std::abs(sum.value.high) + std::abs(term.value.high);
  sum = sum + term;
  return roundoff.leaves(sum, size_of_terms, row.doubt);
}

/// Where `substitute` writes a row's new entries, and the columns that it gains and loses.
struct Cursors {
  Entry* entries;
  int* gained;
  int* lost;
};

/// Replaces the solved row's quantity, in `row`, by its entries. Returns the ends of what it wrote.
INANDOUT_WITH_FMA Cursors substitute(Row& row, const Row& solved, Cursors start) {
  auto [out, gained, lost] = start;
  const Entry* replaced = &*position_of(row.entries, solved.basic);
  const ErrorBounded factor = replaced->coefficient;
  Roundoff roundoff(static_cast<std::uint64_t>(row.basic) << 32U | solved.basic);
  const Entry* own = row.entries.data();
  const Entry* const end = own + row.entries.size();
  for (const Entry& entry : solved.entries) {
    for (; own != end && own->quantity < entry.quantity; ++own)
      if (own != replaced) *out++ = *own;
    ErrorBounded sum = factor * entry.coefficient;
    if (own == end || own->quantity != entry.quantity) {
      *gained++ = entry.quantity;
    } else if (!accumulate(sum, (own++)->coefficient, roundoff, row)) {
      *lost++ = entry.quantity;
      continue;
    }
    *out++ = {entry.quantity, sum};
  }
  for (; own != end; ++own)
    if (own != replaced) *out++ = *own;
  return {out, gained, lost};
}

INANDOUT_WITH_FMA DoubleDouble sum_of(const Row& row, const std::vector<DoubleDouble>& values) {
  DoubleDouble sum;
  for (const Entry& entry : row.entries) sum = sum + entry.coefficient.value * values[entry.quantity];
  return sum;
}

Row row_of_terms(std::vector<Term> terms, int basic) {
  if (!std::ranges::is_sorted(terms, {}, &Term::variable))
    std::ranges::stable_sort(terms, {}, &Term::variable);
  Row row{basic, {}};
  row.entries.reserve(terms.size());
  std::uint64_t key = static_cast<std::uint64_t>(basic) << 32U;
  Roundoff roundoff(key);
  for (const Term& term : terms) {
    if (term.coefficient == 0) continue;
    const ErrorBounded coefficient = with_error_bound(term.coefficient, key++);
    if (row.entries.empty() || row.entries.back().quantity != term.variable) {
      row.entries.push_back({term.variable, coefficient});
      continue;
    }
    if (!accumulate(row.entries.back().coefficient, coefficient, roundoff, row)) row.entries.pop_back();
  }
  return row;
}

}  // namespace

Tableau::Tableau(const Polytope& polytope)
    : rows_(polytope.constraints.size()), row_of_(quantity_count(polytope), -1) {
  std::size_t terms = 0;
  for (const Constraint& constraint : polytope.constraints) terms += constraint.terms.size();
  require_memory(bytes_for_tableau(row_of_.size(), terms), "holding the coefficients");
  for_each_row(rows_.size(), terms / (rows_.size() + 1), [&](std::size_t row) {
    const int basic = static_cast<int>(polytope.variables.size() + row);
    rows_[row] = row_of_terms(polytope.constraints[row].terms, basic);
    row_of_[basic] = static_cast<int>(row);
  });
  index_columns();
}

void Tableau::index_columns() {
  columns_.resize(row_of_.size());
  for (std::vector<int>& column : columns_) column.clear();
  counts_.assign(row_of_.size(), 0);
  entry_count_ = 0;
  for (int row = 0; row < std::ssize(rows_); ++row) {
    ProgressScope::poll_at(row);
    entry_count_ += rows_[row].entries.size();
    for (const Entry& entry : rows_[row].entries) {
      columns_[entry.quantity].push_back(row);
      ++counts_[entry.quantity];
    }
  }
}

Tableau Tableau::with_rows_of(const std::vector<bool>& quantities) const {
  Tableau part;
  part.row_of_ = row_of_;
  for (const Row& row : rows_) {
    ProgressScope::poll_at(part.rows_.size());
    part.rows_.push_back(quantities[row.basic] ? row : Row{row.basic, {}});
  }
  part.index_columns();
  return part;
}

double Tableau::coefficient(int row, int quantity) const {
  return position_of(rows_[row].entries, quantity)->rounded();
}

std::vector<int> Tableau::pivot(int row, int entering, bool leaves_as_zero) {
  std::vector<int> changed = rows_with(entering);
  Row& solved = rows_[row];
  const auto position = position_of(solved.entries, entering);
  assert(position != solved.entries.end() && position->quantity == entering);
  const ErrorBounded inverse = reciprocal(position->coefficient);
  solved.entries.erase(position);
  for (Entry& entry : solved.entries) entry.coefficient = -inverse * entry.coefficient;
  entry_count_ -= std::exchange(counts_[entering], 0);
  columns_[entering] = {};
  const auto gain = [&](int holder, int quantity) {
    columns_[quantity].push_back(holder);
    ++counts_[quantity];
    ++entry_count_;
  };
  if (!leaves_as_zero) {
    solved.entries.insert(position_of(solved.entries, solved.basic), {solved.basic, inverse});
    gain(row, solved.basic);
  }
  row_of_[solved.basic] = -1;
  row_of_[entering] = row;
  solved.basic = entering;

  std::mutex mutex;
  for_each_row(changed.size(), solved.entries.size(), [&](std::size_t k) {
    if (changed[k] == row) return;
    Row& target = rows_[changed[k]];
    thread_local std::vector<Entry> merged;
    thread_local std::vector<int> fill;
    merged.resize(std::max(merged.size(), target.entries.size() + solved.entries.size()));
    fill.resize(std::max(fill.size(), 2 * solved.entries.size()));
    const Cursors start{merged.data(), fill.data(), fill.data() + solved.entries.size()};
    const Cursors end = substitute(target, solved, start);
    target.entries.assign(start.entries, end.entries);
    // A row that was long for a while must not keep its room for good.
    if (target.entries.capacity() > 4 * target.entries.size() + 16) target.entries.shrink_to_fit();
    const std::scoped_lock lock(mutex);
    for (const int quantity : std::span(start.gained, end.gained)) gain(changed[k], quantity);
    for (const int quantity : std::span(start.lost, end.lost)) {
      columns_[quantity].push_back(changed[k]);
      --counts_[quantity];
    }
    entry_count_ -= end.lost - start.lost;
  });
  for (const Entry& entry : solved.entries)
    if (std::ssize(columns_[entry.quantity]) > 4 * counts_[entry.quantity] + 16)
      columns_[entry.quantity] = rows_with(entry.quantity);
  return changed;
}

// A bit for each row sorts the notes and cancels their pairs.
std::vector<int> Tableau::rows_with(int quantity) const {
  constexpr int bits = 64;
  thread_local std::vector<std::uint64_t> odd;
  thread_local std::vector<int> words;
  odd.resize(std::max(odd.size(), rows_.size() / bits + 1));
  words.clear();
  for (const int row : columns_[quantity]) {
    if (odd[row / bits] == 0) words.push_back(row / bits);
    odd[row / bits] ^= std::uint64_t{1} << row % bits;
  }
  std::ranges::sort(words);
  std::vector<int> rows;
  rows.reserve(counts_[quantity]);
  for (const int word : words)
    for (std::uint64_t left = std::exchange(odd[word], 0); left != 0; left &= left - 1)
      rows.push_back(word * bits + std::countr_zero(left));
  return rows;
}

void Tableau::erase_columns(const std::vector<int>& quantities, const std::vector<int>& rows) {
  if (quantities.empty()) return;
  for (const int quantity : quantities) {
    entry_count_ -= std::exchange(counts_[quantity], 0);
    columns_[quantity] = {};
  }
  for (const int row : rows)
    std::erase_if(rows_[row].entries, [&](const Entry& entry) { return counts_[entry.quantity] == 0; });
}

void Tableau::evaluate(std::vector<DoubleDouble>& values) const {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    ProgressScope::poll_at(row);
    values[rows_[row].basic] = sum_of(rows_[row], values);
  }
}

}  // namespace inandout::prepare
