#include "host/bench/joint_law.hpp"

#include <algorithm>
#include <numbers>

#include "host/diagnostics/judge.hpp"
#include "host/prepare/factorisations.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using namespace prepare;

constexpr int waves = 4;

/// The narrowest and the widest direction of the points against the right law, that of their mean, and waves.
Matrix suspects_of(const Matrix& points, const Moments& right) {
  const Index d = points.cols();
  const std::optional<Matrix> root = cholesky(right.covariance);
  if (!root) throw InputError("the reference points do not fill their space");
  const Matrix axes = whitening_axes(*root);
  const Moments seen(product(points.rowwise() - right.mean.transpose(), axes));
  const Matrix principal = Spectrum(seen.covariance).vectors;
  Matrix suspects(3 + waves, d);
  suspects.topRows(3) << principal.row(0), principal.row(d - 1), seen.mean.transpose();
  suspects.topRows(3) = product(suspects.topRows(3), axes.transpose());
  for (Index wave = 0; wave < waves; ++wave)
    for (Index j = 0; j < d; ++j)
      suspects(3 + wave, j) = std::cos(std::numbers::pi * std::min(wave, d - 1) * (j + 0.5) / d);
  return suspects;
}

/// The values of the functions about the centre, and then their squares: a row for each.
Matrix powers_of(const Matrix& functions, const Matrix& points, const Vector& centre) {
  const Matrix values = product(points.rowwise() - centre.transpose(), functions.transpose()).transpose();
  return (Matrix(2 * values.rows(), values.cols()) << values, values.cwiseAbs2()).finished();
}

}  // namespace

double joint_law_score(const Trace& points, std::span<const float> reference) {
  if (points.chains == 1) return joint_law_score(points.cut_in_two(), reference);
  // Each side's first half picks the functions, and its second is tested on them.
  const int d = points.features;
  const std::size_t half = reference.size() / d / 2 * d;
  const Moments right(points_of(reference.first(half), d));
  const Matrix suspects = suspects_of(points_of(points.alternate_chains(0).values, d), right);
  const Trace tested = points.alternate_chains(1);
  const Matrix seen = powers_of(suspects, points_of(tested.values, d), right.mean);
  const Matrix expected = powers_of(suspects, points_of(reference.subspan(half), d), right.mean);

  double score = 0;
  for (int k = 0; k < seen.rows(); ++k) {
    const Moments law(expected.row(k).transpose());
    const Trace series{tested.chains, 1, to_vector<float>(seen.row(k))};
    const double effective = seen.cols() * std::min(judge_rows(series).ess_share, 1.0);
    const double error = std::sqrt(law.covariance(0, 0) * (1 / effective + 1.0 / expected.cols()));
    score = std::max(score, std::abs(series.means(0, series.draws())[0] - law.mean[0]) / error);
  }
  return score;
}

}  // namespace inandout
