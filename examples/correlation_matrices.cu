// Uniform correlation matrices, from a membership functor that runs on the CPU and the GPU.
// Usage: example_correlation_matrices [auto|cpu|cuda]
#include <cmath>
#include <cstdio>
#include <inandout/oracle.hpp>
#include <numbers>
#include <vector>

constexpr int order = 4;
constexpr int entries = order * (order - 1) / 2;

/// A point holds the entries below the diagonal, row by row. It is inside if Cholesky's method succeeds.
struct IsCorrelationMatrix {
  __host__ __device__ bool operator()(inandout::Point below) const {
    double root[order][order];
    for (int i = 0, next = 0; i < order; ++i) {
      double left = 1;
      for (int j = 0; j < i; ++j) {
        double entry = below[next++];
        for (int k = 0; k < j; ++k) entry -= root[i][k] * root[j][k];
        root[i][j] = entry / root[j][j];
        left -= root[i][j] * root[i][j];
      }
      if (!(left > 0)) return false;
      root[i][i] = std::sqrt(left);
    }
    return true;
  }
};

int main(int argc, char** argv) {
  // Entries of length r move no eigenvalue by more than r sqrt(2), and none is beyond 1.
  const inandout::Bounds bounds{std::vector<double>(entries), std::sqrt(0.5), std::sqrt(entries)};
  const inandout::Body body = inandout::oracle_body(IsCorrelationMatrix(), bounds);

  inandout::SampleOptions sampling;
  inandout::VolumeOptions measuring;
  sampling.seed = measuring.seed = 1;
  sampling.device = measuring.device = argc > 1 ? argv[1] : "auto";
  const inandout::Samples samples = inandout::sample(body, 4000, sampling);
  const inandout::VolumeEstimate estimate = inandout::volume(body, measuring);

  double variance = 0;
  for (const double entry : samples.values)
    variance += entry * entry / static_cast<double>(samples.values.size());
  const double exact_variance = 1.0 / (order + 1);
  const double exact_log_volume = std::log(32 * std::numbers::pi * std::numbers::pi / 27);
  std::printf("on %s\nvariance of an entry: %.4f (exact %.4f)\nln volume: %.3f +- %.3f (exact %.3f)\n",
              samples.report.device.c_str(), variance, exact_variance, estimate.log_volume,
              estimate.standard_error, exact_log_volume);
  return std::abs(variance - exact_variance) < 0.01 &&
                 std::abs(estimate.log_volume - exact_log_volume) < 4 * estimate.standard_error
             ? 0
             : 1;
}
