// Built into the CPU's and the GPU's test programs. A simulator gets small bodies, rounded on the CPU.
#include "host/plan/planner.hpp"
#include "inandout/certify.hpp"
#include "tests/certify/test_device.hpp"
#include "tests/oracle/functors.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

class OracleKernels : public OnDevice {
 protected:
  static bool light() { return effort() == 1; }
  static std::string rounding_device() { return light() ? "cpu" : test_device(); }

  template <class Options>
  static Options seeded() {
    Options options;
    options.seed = 2;
    options.device = test_device();
    return options;
  }

  /// gauge^d is U(0,1) for uniform points.
  static double radial_score(const SkewEllipsoid& shape, const std::vector<double>& rows,
                             double rows_per_sample) {
    std::vector<double> volumes;
    for (std::size_t i = 0; i < rows.size(); i += shape.dimension)
      volumes.push_back(
          std::pow(shape.squared_gauge(Point(&rows[i], shape.dimension)), shape.dimension / 2.0));
    EXPECT_LE(std::ranges::max(volumes), 1 + 1e-9);
    return uniform_score(volumes, rows_per_sample);
  }
};

TEST_F(OracleKernels, SampleAndMeasureAThinEllipsoid) {
  const SkewEllipsoid shape{light() ? 2 : 20, 1e4};
  const Body body = body_of(shape, rounding_device());
  const Samples samples = sample(body, light() ? 500 : 250 * effort(), seeded<SampleOptions>());
  EXPECT_TRUE(samples.report.device.starts_with(test_device()));
  EXPECT_LT(radial_score(shape, samples.values, 1.5), max_law_score);

  auto options = seeded<VolumeOptions>();
  options.chains = light() ? 64 : 0;
  const VolumeEstimate estimate = volume(body, options);
  const double half = shape.dimension / 2.0;
  EXPECT_NEAR(estimate.log_volume, half * std::log(std::numbers::pi * shape.ratio) - std::lgamma(half + 1),
              4 * estimate.standard_error);
}

// A wrong side of either of a walk's thresholds would show in the radial law.
TEST_F(OracleKernels, ServeTheBallAndSpeedyWalks) {
  const SkewEllipsoid shape{2, 1.5};
  const Body body = body_of(shape, "cpu");
  const Frame& frame = body.prepared().frame;
  const int chains = 1000 * effort();
  for (const StepParameters parameters : {StepParameters{1, 1}, StepParameters{1, 16}}) {
    const auto batch = make_test_batch(
        facets_of(frame), {parameters.max_trials == 1 ? &walks::ball : &walks::speedy, chains, {4}, {}});
    batch->set_parameters(parameters);
    batch->advance(30);
    const std::vector<float> points = batch->read(chains);
    std::vector<double> rows(points.begin(), points.end());
    for (double& coordinate : rows) coordinate += 1;
    EXPECT_LT(radial_score(shape, rows, 1), max_law_score);
    EXPECT_EQ(batch->counters().rejections > 0.1 * 30 * chains, parameters.max_trials == 1);
  }
}

TEST_F(OracleKernels, SampleAndIntegrateLaplaceDensities) {
  const int d = light() ? 1 : 6;
  const Density laplace = laplace_density(d, rounding_device());
  const Samples samples = sample(laplace, light() ? 500 : 500 * effort(), seeded<SampleOptions>());
  ASSERT_EQ(samples.values.size(), static_cast<std::size_t>(samples.report.rows * d));
  for (int j = 0; j < d; ++j) {
    std::vector<double> uniforms;
    for (std::size_t i = j; i < samples.values.size(); i += d) {
      const double z = (samples.values[i] - j) / std::pow(10, j);
      uniforms.push_back(z < 0 ? std::exp(z) / 2 : 1 - std::exp(-z) / 2);
    }
    EXPECT_LT(uniform_score(uniforms, 1.5), max_law_score) << j;
  }

  auto options = seeded<VolumeOptions>();
  options.chains = light() ? 64 : 0;
  const VolumeEstimate estimate = integral(laplace, options);
  EXPECT_NEAR(estimate.log_volume, d * std::log(2) + d * (d - 1) / 2.0 * std::log(10),
              4 * estimate.standard_error);
}

TEST_F(OracleKernels, CertifyAFunctor) {
  const SkewEllipsoid shape{2, 1.3};
  const CertifiedSamples samples =
      sample_certified(body_of(shape, "cpu"), light() ? 32 : 200 * effort(), seeded<CertifyOptions>());
  EXPECT_EQ(samples.report.certificate.outer_radius, 1.3);
  EXPECT_LT(radial_score(shape, samples.values, 1), max_law_score);
}

TEST_F(OracleKernels, SampleAndCertifyABuiltInBall) {
  const Body body = intersection({{{0, 0}, 2, 3, {}}});
  const auto score = [](const std::vector<double>& rows, double rows_per_sample) {
    std::vector<double> areas;
    for (std::size_t i = 0; i < rows.size(); i += 2)
      areas.push_back(std::pow(std::pow(std::abs(rows[i]), 3) + std::pow(std::abs(rows[i + 1]), 3), 2.0 / 3) /
                      4);
    return uniform_score(areas, rows_per_sample);
  };
  EXPECT_LT(score(sample(body, 500 * effort(), seeded<SampleOptions>()).values, 1.5), max_law_score);
  EXPECT_LT(score(sample_certified(body, light() ? 32 : 100 * effort(), seeded<CertifyOptions>()).values, 1),
            max_law_score);
}

}  // namespace
}  // namespace inandout::testing
