// Matrices that are stored row by row, either whole or without their zeros.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace inandout {

/// Where a sparse matrix has its entries: those of row i are from starts[i] up to starts[i + 1], in rising
/// columns. It is empty for a dense matrix.
struct Pattern {
  std::vector<std::size_t> starts;
  std::vector<int> columns;

  bool is_sparse() const { return !starts.empty(); }
  bool operator==(const Pattern&) const = default;
};

/// A view of either kind.
struct Rows {
  std::span<const double> values;
  int width = 0;
  const Pattern* pattern = nullptr;

  bool is_sparse() const { return pattern != nullptr && pattern->is_sparse(); }
  std::size_t count() const {
    return is_sparse() ? pattern->starts.size() - 1 : values.size() / std::max(width, 1);
  }
  /// Of the row's entries, among the values.
  std::size_t start(std::size_t row) const { return is_sparse() ? pattern->starts[row] : row * width; }
  std::span<const double> entries(std::size_t row) const {
    return values.subspan(start(row), start(row + 1) - start(row));
  }

  /// Calls visit(column, value) for each stored entry of the row.
  void for_each_entry(std::size_t row, const auto& visit) const {
    const std::span<const double> own = entries(row);
    const int* columns = is_sparse() ? pattern->columns.data() + start(row) : nullptr;
    for (int k = 0; k < std::ssize(own); ++k) visit(columns != nullptr ? columns[k] : k, own[k]);
  }
};

/// A sparse matrix that is built row by row.
struct SparseRows {
  explicit SparseRows(int columns = 0) : width(columns), pattern{{0}, {}} {}

  /// Leaves out a zero.
  void add(int column, double value) {
    if (value == 0) return;
    pattern.columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { pattern.starts.push_back(values.size()); }
  void add_row(const Rows& from, std::size_t row, double factor = 1) {
    from.for_each_entry(row, [&](int column, double value) { add(column, factor * value); });
    end_row();
  }
  Rows view() const { return {values, width, &pattern}; }

  int width;
  Pattern pattern;
  std::vector<double> values;
};

}  // namespace inandout
