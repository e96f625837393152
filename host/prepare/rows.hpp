#pragma once

#include "host/prepare/matrix.hpp"
#include "inandout/polytope.hpp"

namespace inandout::prepare {

/// A matrix in which each row is a list of terms if that makes products faster, and is dense otherwise.
/// Bounds on variables and most rows of a network stay lists, so rounding costs them next to nothing.
class Rows {
 public:
  explicit Rows(int columns = 0) : dense_(0, columns) {}
  explicit Rows(Matrix matrix);
  static Rows identity(int size);

  /// Terms of the same column add up.
  void append(std::span<const Term> terms);

  int count() const { return static_cast<int>(starts_.size()) - 1; }
  int columns() const { return dense_.columns; }
  /// The numbers stored.
  double entries() const { return static_cast<double>(terms_.size() + dense_.values.size()); }
  Matrix dense() const;
  /// Takes rising indices.
  Rows select(std::span<const int> chosen) const;

  Vector times(std::span<const double> x) const;
  Vector transposed_times(std::span<const double> x) const;
  Matrix times(const Matrix& b) const;
  /// Adds rows' diag(weights) rows to the lower triangle of `sum`.
  void add_gram(Matrix& sum, const Vector& weights) const;

  Vector lengths() const;
  /// rows lower', for a lower triangular matrix.
  Matrix after(const Matrix& lower) const;
  /// The lengths of those rows.
  Vector lengths_after(const Matrix& lower) const;

 private:
  using Visit = std::function<void(int row, std::span<const double> values)>;

  bool is_short(std::size_t terms) const { return 8 * terms <= static_cast<std::size_t>(columns()); }
  std::span<const Term> terms_of(std::size_t row) const;
  std::span<double> append_dense();
  void visit_after(const Matrix& lower, const Visit& visit) const;

  std::vector<Term> terms_;
  std::vector<std::size_t> starts_{0};  ///< of each row's terms; a dense row has none
  Matrix dense_;
  std::vector<int> dense_rows_;  ///< the index of each row of `dense_`
};

}  // namespace inandout::prepare
