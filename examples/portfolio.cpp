// Random long-only portfolios under a risk limit: a simplex cut by an ellipsoid.
#include <cmath>
#include <cstdio>
#include <inandout/oracle.hpp>
#include <vector>

namespace {

constexpr int assets = 8;
constexpr double volatility_limit = 0.15;

/// Volatilities from 10% to 38%, and a correlation of 0.3 between any two assets.
std::vector<double> covariance() {
  std::vector<double> matrix;
  for (int i = 0; i < assets; ++i)
    for (int j = 0; j < assets; ++j)
      matrix.push_back((0.1 + 0.04 * i) * (0.1 + 0.04 * j) * (i == j ? 1 : 0.3));
  return matrix;
}

/// The share of the rows that keep the limit.
double share_within_limit(const std::vector<double>& rows) {
  const std::vector<double> matrix = covariance();
  double within = 0;
  for (std::size_t row = 0; row < rows.size(); row += assets) {
    double variance = 0;
    for (int i = 0; i < assets; ++i)
      for (int j = 0; j < assets; ++j) variance += rows[row + i] * matrix[i * assets + j] * rows[row + j];
    within += std::sqrt(variance) <= volatility_limit * (1 + 1e-9) ? 1 : 0;
  }
  return within * assets / static_cast<double>(rows.size());
}

}  // namespace

int main() {
  inandout::Polytope weights(assets);
  for (inandout::Variable& weight : weights.variables) weight.lower = 0;
  weights.add_equality(std::vector<double>(assets, 1), 1);
  const inandout::Body all(weights);
  const inandout::Body allowed = inandout::intersection(
      {inandout::ellipsoid(std::vector<double>(assets), covariance(), volatility_limit)}, weights);

  inandout::SampleOptions sampling;
  sampling.seed = 1;
  const std::vector<double> portfolios = inandout::sample(allowed, 1000, sampling).values;
  std::printf("one portfolio:");
  for (int j = 0; j < assets; ++j) std::printf(" %.3f", portfolios[j]);

  inandout::VolumeOptions measuring;
  measuring.seed = 1;
  measuring.error = 0.02;
  const double by_volume =
      std::exp(inandout::volume(allowed, measuring).log_volume - inandout::volume(all, measuring).log_volume);
  const double by_count = share_within_limit(inandout::sample(all, 20000, sampling).values);
  std::printf("\nshare of portfolios within the limit: %.3f by volume, %.3f by count\n", by_volume, by_count);
  return share_within_limit(portfolios) == 1 && std::abs(by_volume / by_count - 1) < 0.15 ? 0 : 1;
}
