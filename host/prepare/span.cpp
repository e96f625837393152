#include "host/prepare/span.hpp"

#include <cmath>

#include "inandout/error.hpp"

namespace inandout::prepare {

Span::Span(Matrix columns) : log_volume_(condition_columns(columns)) {
  const int d = columns.columns;
  if (columns.rows == d) return;
  basis_ = Rows(std::move(columns));
  factor_ = Matrix(d, d);
  basis_.add_gram(factor_, Vector(basis_.count(), 1));
  if (!factor_cholesky(factor_)) throw NotConverged("the volume of the map back is beyond double precision");
  for (int j = 0; j < d; ++j) log_volume_ += std::log(factor_[j][j]);
}

double Span::squared_projection(const Vector& x) const {
  if (factor_.rows == 0) return dot(x, x);
  const Vector products = basis_.transposed_times(x);
  return dot(products, solve_cholesky(factor_, products));
}

}  // namespace inandout::prepare
