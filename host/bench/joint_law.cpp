#include "host/bench/joint_law.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/prepare/moments.hpp"
#include "host/sample/judge.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using namespace prepare;

constexpr int waves = 4;

Matrix matrix_of(std::span<const float> points, int dimension) {
  return {static_cast<int>(points.size() / dimension), dimension, {points.begin(), points.end()}};
}

/// The narrowest and the widest direction of the points against the right law, that of their mean, and waves.
Matrix suspects_of(Matrix points, const Moments& right) {
  const int d = points.columns;
  Matrix whitener = right.covariance;
  if (!factor_cholesky(whitener)) throw InputError("the reference points do not fill their space");
  invert_triangle(whitener);
  for (int i = 0; i < points.rows; ++i) add_scaled(points[i], -1, right.mean);
  apply_triangle(points, whitener);
  const Moments seen(std::move(points));
  Matrix suspects = select(transposed(eigenvectors(seen.covariance)), std::vector{0, d - 1, 0});
  std::ranges::copy(seen.mean, suspects[2].begin());
  suspects = times(suspects, whitener);
  for (int wave = 0; wave < waves; ++wave, ++suspects.rows)
    for (int j = 0; j < d; ++j)
      suspects.values.push_back(std::cos(std::numbers::pi * std::min(wave, d - 1) * (j + 0.5) / d));
  return suspects;
}

/// The values of the functions about the centre, and then their squares: a row for each.
Matrix powers_of(const Matrix& functions, Matrix points, const Vector& centre) {
  for (int i = 0; i < points.rows; ++i) add_scaled(points[i], -1, centre);
  Matrix powers = times_transposed(functions, points, points.rows);
  for (std::size_t i = 0, count = powers.values.size(); i < count; ++i)
    powers.values.push_back(powers.values[i] * powers.values[i]);
  powers.rows *= 2;
  return powers;
}

}  // namespace

double joint_law_score(const Trace& points, std::span<const float> reference) {
  if (points.chains == 1) return joint_law_score(points.cut_in_two(), reference);
  // Each side's first half picks the functions, and its second is tested on them.
  const int d = points.features;
  const std::size_t half = reference.size() / d / 2 * d;
  const Moments right(matrix_of(reference.first(half), d));
  const Matrix suspects = suspects_of(matrix_of(points.alternate_chains(0).values, d), right);
  const Trace tested = points.alternate_chains(1);
  const Matrix seen = powers_of(suspects, matrix_of(tested.values, d), right.mean);
  const Matrix expected = powers_of(suspects, matrix_of(reference.subspan(half), d), right.mean);

  double score = 0;
  for (int k = 0; k < seen.rows; ++k) {
    const Moments law(Matrix(expected.columns, 1, {expected[k].begin(), expected[k].end()}));
    const Trace series{tested.chains, 1, {seen[k].begin(), seen[k].end()}};
    const double effective = seen.columns * std::min(judge_rows(series).ess_share, 1.0);
    const double error = std::sqrt(law.covariance[0][0] * (1 / effective + 1.0 / expected.columns));
    score = std::max(score, std::abs(series.means(0, series.draws())[0] - law.mean[0]) / error);
  }
  return score;
}

}  // namespace inandout
