#include "host/prepare/tableau.hpp"

#include <cassert>

#include "host/prepare/memory.hpp"
#include "host/prepare/quantities.hpp"
#include "host/prepare/tolerances.hpp"

// Without the instruction, each fused multiply-add is a library call.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__FMA__) && \
    !defined(__SANITIZE_THREAD__)  // which crashes in the resolver
#define INANDOUT_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define INANDOUT_WITH_FMA
#endif

namespace inandout::prepare {
namespace {

using Entry = Tableau::Entry;
using Row = Tableau::Row;

template <class Entries>
auto position_of(Entries& entries, int quantity) {
  return std::ranges::lower_bound(entries, quantity, {}, &Entry::quantity);
}

/// Adds to drifts an imitation of the rounding errors of `DoubleDouble`, which then spreads as the real
/// errors do.
class Roundoff {
 public:
  explicit Roundoff(std::uint64_t seed) : state_(seed) {}

  void add(ErrorBounded& sum, double size_of_terms) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    const double unit = 0x1p-31 * tolerance::arithmetic / tolerance::coefficient * size_of_terms;
    sum.drift[0] += unit * static_cast<std::int32_t>(state_ >> 32U);
    sum.drift[1] += unit * static_cast<std::int32_t>(state_ >> 8U);
  }

 private:
  std::uint64_t state_;
};

/// Adds `term` to `sum`, and says whether more than noise is left. Records a doubtful case in the row.
inline bool accumulate(ErrorBounded& sum, const ErrorBounded& term, Roundoff& roundoff, Row& row) {
  const double size_of_terms = std::abs(sum.value.high) + std::abs(term.value.high);
  sum = sum + term;
  roundoff.add(sum, size_of_terms);
  const double size = std::abs(sum.value.high);
  if (size > tolerance::coefficient * sum.sensitivity()) return true;
  if (size > 0) row.doubt = std::max(row.doubt, size / sum.sensitivity());
  return false;
}

/// Replaces the solved row's quantity, in `row`, by its entries. Returns the end of the result in `out`.
INANDOUT_WITH_FMA Entry* substitute(Row& row, const Row& solved, Entry* out) {
  const Entry* replaced = &*position_of(row.entries, solved.basic);
  const ErrorBounded factor = replaced->coefficient;
  Roundoff roundoff(static_cast<std::uint64_t>(row.basic) << 32U | solved.basic);
  const Entry* own = row.entries.data();
  const Entry* const end = own + row.entries.size();
  for (const Entry& entry : solved.entries) {
    for (; own != end && own->quantity < entry.quantity; ++own)
      if (own != replaced) *out++ = *own;
    ErrorBounded sum = factor * entry.coefficient;
    if (own != end && own->quantity == entry.quantity) {
      const ErrorBounded& operand = (own++)->coefficient;
      if (!accumulate(sum, operand, roundoff, row)) continue;
    }
    *out++ = {entry.quantity, sum};
  }
  for (; own != end; ++own)
    if (own != replaced) *out++ = *own;
  return out;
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
    : rows_(polytope.constraints.size()), signatures_(rows_.size()), row_of_(quantity_count(polytope), -1) {
  std::size_t terms = 0;
  for (const Constraint& constraint : polytope.constraints) terms += constraint.terms.size();
  require_memory(static_cast<double>(terms * sizeof(Entry)), "holding the coefficients");
  for_each_row(rows_.size(), polytope.variables.size(), [&](std::size_t row) {
    const int basic = static_cast<int>(polytope.variables.size() + row);
    rows_[row] = row_of_terms(polytope.constraints[row].terms, basic);
    row_of_[basic] = static_cast<int>(row);
    sign(row);
  });
}

void Tableau::sign(std::size_t row) {
  signatures_[row].reset();
  for (const Entry& entry : rows_[row].entries) signatures_[row][bit_of(entry.quantity)] = true;
}

Tableau Tableau::with_rows_of(const std::vector<bool>& quantities) const {
  Tableau part;
  part.row_of_ = row_of_;
  part.signatures_ = signatures_;
  for (const Row& row : rows_) {
    ProgressScope::poll_at(part.rows_.size());
    part.rows_.push_back(quantities[row.basic] ? row : Row{row.basic, {}});
  }
  return part;
}

double Tableau::coefficient(int row, int quantity) const {
  return position_of(rows_[row].entries, quantity)->rounded();
}

std::size_t Tableau::entry_count() const {
  std::size_t count = 0;
  for (const Row& row : rows_) count += row.entries.size();
  return count;
}

std::vector<int> Tableau::pivot(int row, int entering, bool leaves_as_zero) {
  std::vector<int> changed = rows_with(entering);
  Row& solved = rows_[row];
  const auto position = position_of(solved.entries, entering);
  assert(position != solved.entries.end() && position->quantity == entering);
  const ErrorBounded inverse = reciprocal(position->coefficient);
  solved.entries.erase(position);
  for (Entry& entry : solved.entries) entry.coefficient = -inverse * entry.coefficient;
  if (!leaves_as_zero)
    solved.entries.insert(position_of(solved.entries, solved.basic), {solved.basic, inverse});
  row_of_[solved.basic] = -1;
  row_of_[entering] = row;
  solved.basic = entering;
  sign(row);

  for_each_row(changed.size(), solved.entries.size(), [&](std::size_t k) {
    if (changed[k] == row) return;
    Row& target = rows_[changed[k]];
    thread_local std::vector<Entry> merged;
    merged.resize(std::max(merged.size(), target.entries.size() + solved.entries.size()));
    target.entries.assign(merged.data(), substitute(target, solved, merged.data()));
    signatures_[changed[k]] |= signatures_[row];
  });
  return changed;
}

std::vector<int> Tableau::rows_with(int quantity) const {
  std::vector<int> found;
  for (int row = 0; row < std::ssize(rows_); ++row) {
    if (!signatures_[row][bit_of(quantity)]) continue;
    const std::vector<Entry>& entries = rows_[row].entries;
    const auto position = position_of(entries, quantity);
    if (position != entries.end() && position->quantity == quantity) found.push_back(row);
  }
  return found;
}

void Tableau::erase_column(int quantity, const std::vector<int>& rows) {
  for (const int row : rows) rows_[row].entries.erase(position_of(rows_[row].entries, quantity));
}

void Tableau::evaluate(std::vector<DoubleDouble>& values) const {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    ProgressScope::poll_at(row);
    values[rows_[row].basic] = sum_of(rows_[row], values);
  }
}

}  // namespace inandout::prepare
