// Samples the probability simplex, where each coordinate has the mean 1 / d.
#include <cmath>
#include <cstdio>
#include <inandout/inandout.hpp>
#include <vector>

int main() {
  constexpr int d = 10;
  constexpr int rows = 100'000;

  inandout::Polytope simplex(d);
  for (inandout::Variable& variable : simplex.variables) variable.lower = 0;
  simplex.add_equality(std::vector<double>(d, 1), 1);

  try {
    inandout::SampleOptions options;
    options.seed = 1;
    const inandout::Samples samples = inandout::sample(inandout::Body(simplex), rows, options);

    double mean = 0;
    for (int row = 0; row < rows; ++row) mean += samples.values[row * d] / rows;
    std::printf("mean %.4f, ESS %.0f, on %s\n", mean, samples.report.ess, samples.report.device.c_str());
    return std::abs(mean - 1.0 / d) < 0.002 ? 0 : 1;
  } catch (const inandout::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
