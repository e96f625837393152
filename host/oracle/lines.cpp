#include "host/oracle/lines.hpp"

#include <fmt/ranges.h>

namespace inandout::oracle {

Matrix random_directions(const Matrix& axes, int count, std::mt19937_64& random) {
  Matrix weights(count, axes.rows());
  std::normal_distribution<double> normal;
  for (double& weight : span_of(weights)) weight = normal(random);
  for (auto row : weights.rowwise()) row.normalize();
  return product(weights, axes);
}

std::string describe_point(const VectorView& point) {
  return fmt::format("[{:.10g}]", fmt::join(span_of(point), ", "));
}

}  // namespace inandout::oracle
