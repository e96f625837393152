#include "host/prepare/rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/common/progress.hpp"

namespace inandout::prepare {

Rows::Rows(Matrix matrix) : dense_(std::move(matrix)) {
  const int rows = std::exchange(dense_.rows, 0);
  for (int i = 0; i < rows; ++i) {
    ProgressScope::poll_at(i);
    const std::span<const double> row = dense_[i];
    if (is_short(row.size() - std::ranges::count(row, 0))) {
      for (int j = 0; j < columns(); ++j)
        if (row[j] != 0) terms_.push_back({j, row[j]});
    } else {
      if (dense_.rows < i) std::ranges::copy(row, dense_[dense_.rows].begin());
      ++dense_.rows;
      dense_rows_.push_back(i);
    }
    starts_.push_back(terms_.size());
  }
  dense_.values.resize(dense_rows_.size() * columns());
  if (dense_.rows < rows / 2) dense_.values.shrink_to_fit();
}

Rows Rows::identity(int size) {
  Rows result(size);
  for (int i = 0; i < size; ++i) result.append({{Term{i, 1}}});
  return result;
}

void Rows::append(std::span<const Term> terms) {
  ProgressScope::poll_at(count());
  if (is_short(terms.size())) {
    terms_.insert(terms_.end(), terms.begin(), terms.end());
    starts_.push_back(terms_.size());
  } else {
    const std::span<double> row = append_dense();
    for (const auto [column, value] : terms) row[column] += value;
  }
}

std::span<double> Rows::append_dense() {
  dense_rows_.push_back(count());
  starts_.push_back(terms_.size());
  dense_.values.resize(dense_rows_.size() * columns());
  return dense_[dense_.rows++];
}

std::span<const Term> Rows::terms_of(std::size_t row) const {
  return std::span(terms_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
}

Matrix Rows::dense() const {
  Matrix result(count(), columns());
  for (int i = 0; i < count(); ++i)
    for (const auto [column, value] : terms_of(i)) result[i][column] += value;
  for (int k = 0; k < dense_.rows; ++k) std::ranges::copy(dense_[k], result[dense_rows_[k]].begin());
  return result;
}

Rows Rows::select(std::span<const int> chosen) const {
  Rows result(columns());
  result.dense_.values.reserve(std::min(chosen.size(), dense_rows_.size()) * columns());
  int k = 0;
  for (const int row : chosen) {
    while (k < dense_.rows && dense_rows_[k] < row) ++k;
    if (k < dense_.rows && dense_rows_[k] == row) {
      std::ranges::copy(dense_[k], result.append_dense().begin());
    } else {
      result.append(terms_of(row));
    }
  }
  return result;
}

Vector Rows::times(std::span<const double> x) const {
  Vector products = prepare::times(dense_, x);
  if (dense_.rows == count()) return products;
  Vector result(count());
  for (int i = 0; i < count(); ++i)
    for (const auto [column, value] : terms_of(i)) result[i] += value * x[column];
  for (int k = 0; k < dense_.rows; ++k) result[dense_rows_[k]] = products[k];
  return result;
}

Vector Rows::transposed_times(std::span<const double> x) const {
  if (dense_.rows == count()) return prepare::transposed_times(dense_, x);
  Vector weights(dense_.rows);
  for (int k = 0; k < dense_.rows; ++k) weights[k] = x[dense_rows_[k]];
  Vector result = prepare::transposed_times(dense_, weights);
  for (int i = 0; i < count(); ++i)
    for (const auto [column, value] : terms_of(i)) result[column] += value * x[i];
  return result;
}

Matrix Rows::times(const Matrix& b) const {
  Matrix products = prepare::times(dense_, b);
  if (dense_.rows == count()) return products;
  Matrix result(count(), b.columns);
  for_row_blocks(count(), b.columns, [&](int first, int size) {
    for (int i = first; i < first + size; ++i)
      for (const auto [column, value] : terms_of(i)) add_scaled(result[i], value, b[column]);
  });
  for (int k = 0; k < dense_.rows; ++k) std::ranges::copy(products[k], result[dense_rows_[k]].begin());
  return result;
}

void Rows::add_gram(Matrix& sum, const Vector& weights) const {
  for (int i = 0; i < count(); ++i) {
    ProgressScope::poll_at(i);
    for (const auto [first, first_value] : terms_of(i)) {
      const std::span<double> sums = sum[first];
      const double factor = weights[i] * first_value;
      for (const auto [second, second_value] : terms_of(i))
        if (second <= first) sums[second] += factor * second_value;
    }
  }
  prepare::add_gram(sum, dense_, prepare::select(weights, dense_rows_));
}

Vector Rows::lengths() const {
  Vector result(count());
  for (int i = 0; i < count(); ++i) {
    for (const Term term : terms_of(i)) result[i] += term.coefficient * term.coefficient;
    result[i] = std::sqrt(result[i]);
  }
  for (int k = 0; k < dense_.rows; ++k) result[dense_rows_[k]] = norm(dense_[k]);
  return result;
}

Matrix Rows::after(const Matrix& lower) const {
  Matrix result(count(), columns());
  visit_after(lower, [&](int row, std::span<const double> values) {
    std::ranges::copy(values, result[row].begin());
  });
  return result;
}

Vector Rows::lengths_after(const Matrix& lower) const {
  Vector result(count());
  visit_after(lower, [&](int row, std::span<const double> values) { result[row] = norm(values); });
  return result;
}

/// Leaves out rows without terms.
void Rows::visit_after(const Matrix& lower, const Visit& visit) const {
  const auto dense_block = [&](int first, int size) {
    const double* start = dense_[first].data();
    Matrix block(size, columns(), Vector(start, start + static_cast<std::ptrdiff_t>(size) * columns()));
    apply_triangle(block, lower);
    for (int k = 0; k < size; ++k) visit(dense_rows_[first + k], block[k]);
  };
  for_row_blocks(dense_.rows, columns(), dense_block);
  if (terms_.empty()) return;

  const Matrix upper = transposed(lower);
  const auto sparse_block = [&](int first, int size) {
    Vector values(columns());
    for (int i = first; i < first + size; ++i) {
      if (terms_of(i).empty()) continue;
      std::ranges::fill(values, 0);
      for (const auto [column, value] : terms_of(i))
        add_scaled(std::span(values).subspan(column), value, upper[column].subspan(column));
      visit(i, values);
    }
  };
  for_row_blocks(count(), columns(), sparse_block);
}

}  // namespace inandout::prepare
