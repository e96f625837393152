#include "host/oracle/lines.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace inandout::oracle {

using namespace prepare;

Lines Lines::through(std::span<const double> point, Matrix directions) {
  Matrix starts(directions.rows, directions.columns);
  for (int i = 0; i < starts.rows; ++i) std::ranges::copy(point, starts[i].begin());
  return {std::move(starts), std::move(directions)};
}

Vector Lines::at(int line, double t) const {
  Vector point(starts[line].begin(), starts[line].end());
  add_scaled(point, t, directions[line]);
  return point;
}

Matrix Lines::at(std::span<const double> t) const {
  Matrix points = starts;
  for (int i = 0; i < count(); ++i) add_scaled(points[i], t[i], directions[i]);
  return points;
}

Matrix random_directions(const Matrix& axes, int count, std::mt19937_64& random) {
  Matrix weights(count, axes.rows);
  std::normal_distribution<double> normal;
  for (double& weight : weights.values) weight = normal(random);
  for (int i = 0; i < count; ++i) scale(weights[i], 1 / norm(weights[i]));
  return times(weights, axes);
}

std::string describe_point(std::span<const double> point) {
  return fmt::format("[{:.10g}]", fmt::join(point, ", "));
}

}  // namespace inandout::oracle
