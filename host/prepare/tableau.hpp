#pragma once

#include <algorithm>
#include <vector>

#include "host/common/progress.hpp"
#include "host/prepare/double_double.hpp"
#include "inandout/polytope.hpp"
#include "kernels/parallel.hpp"

namespace inandout::prepare {

/// The linear relations among a polytope's quantities, solved for some of them (the basic ones) in terms of
/// the rest (the columns). It is sparse, and an entry that cancels to within its noise is removed, so its
/// pattern says which quantities depend on which whatever their scales.
class Tableau {
 public:
  struct Entry {
    int quantity;
    ErrorBounded coefficient;

    double rounded() const { return coefficient.value.high; }
  };

  /// The basic quantity is the sum of the entries, which are in order of quantity.
  struct Row {
    int basic;
    std::vector<Entry> entries;
    /// The largest entry removed from it as noise, in units of that entry's sensitivity.
    double doubt = 0;
  };

  /// Starts with a row for each constraint, and the variables as columns.
  explicit Tableau(const Polytope& polytope);

  /// A copy in which the rows of the other basic quantities are empty.
  Tableau with_rows_of(const std::vector<bool>& quantities) const;

  const std::vector<Row>& rows() const { return rows_; }
  bool is_basic(int quantity) const { return row_of_[quantity] >= 0; }
  int row_of(int quantity) const { return row_of_[quantity]; }
  /// Of a column that the row holds.
  double coefficient(int row, int quantity) const;
  std::size_t entry_count() const { return entry_count_; }
  /// The number of rows that hold the column.
  int count_of(int quantity) const { return counts_[quantity]; }

  /// Makes `entering` basic in that row, and returns the rows that changed. If `leaves_as_zero`, the row's
  /// old quantity is 0 from now on and gets no column.
  std::vector<int> pivot(int row, int entering, bool leaves_as_zero = false);
  /// Makes all the pivots that were made in a copy that has only these rows.
  void take_pivots_of(const Tableau& panel, const std::vector<int>& rows);
  /// The rows that hold the column.
  std::vector<int> rows_with(int quantity) const;
  /// Removes the columns of quantities that are 0 from now on, from the rows that hold them.
  void erase_columns(const std::vector<int>& quantities, const std::vector<int>& rows);

  /// Sets the basic quantities among `values` from the others.
  void evaluate(std::vector<DoubleDouble>& values) const;

 private:
  Tableau() = default;

  void index_columns();

  std::vector<Row> rows_;
  /// A row is noted each time that it gains or loses a column, so it holds those in which it is noted an odd
  /// number of times.
  std::vector<std::vector<int>> columns_;
  std::vector<int> counts_;
  std::size_t entry_count_ = 0;
  std::vector<int> row_of_;
};

/// Calls work(0) to work(count - 1), in parallel if each has enough `entries` to repay it.
template <class Work>
void for_each_row(std::size_t count, std::size_t entries, const Work& work) {
  const std::size_t group = 1 + 8192 / (entries + 1);
  parallel_for((count + group - 1) / group, [&](std::size_t index) {
    ProgressScope::poll();
    for (std::size_t k = index * group; k < std::min(count, (index + 1) * group); ++k) work(k);
  });
}

}  // namespace inandout::prepare
