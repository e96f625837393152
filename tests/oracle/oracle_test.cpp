#include "inandout/oracle.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "inandout/certify.hpp"
#include "inandout/error.hpp"
#include "tests/support/laws.hpp"
#include "tests/support/seeded.hpp"

namespace inandout::testing {
namespace {

using std::numbers::pi;

void expect_volume(const Body& body, double exact) {
  auto options = seeded<VolumeOptions>();
  options.error = 0.02;
  const VolumeEstimate estimate = volume(body, options);
  EXPECT_NEAR(estimate.log_volume, std::log(exact), 4 * estimate.standard_error);
}

void expect_refusal(const std::function<void()>& call, const char* cause) {
  EXPECT_THAT(call, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
}

NormBall ball(std::vector<double> centre, double radius = 1, double p = 2) {
  return {std::move(centre), radius, p, {}};
}

bool in_disc(Point x) { return x[0] * x[0] + x[1] * x[1] <= 1; }

TEST(BuiltIn, BallsHaveTheirVolumes) {
  for (const double p : {1.0, 1.5, 2.0, 4.0, infinity}) {
    SCOPED_TRACE(p);
    expect_volume(intersection({ball(std::vector<double>(6, 7), 3, p)}),
                  std::pow(6 * std::tgamma(1 + 1 / p), 6) / std::tgamma(1 + 6 / p));
  }
  expect_volume(intersection({ball({1e6}, 1e-3)}), 2e-3);
}

TEST(BuiltIn, AnEllipsoidIsRoundAtOnce) {
  const Body body = intersection({ellipsoid({1, 2}, {1e8, 9e3, 9e3, 1}, 2)});
  expect_volume(body, 4 * pi / std::sqrt(1e8 - 81e6));
  const CertifiedSamples samples = sample_certified(body, 100, seeded<CertifyOptions>());
  EXPECT_NEAR(samples.report.certificate.outer_radius, 1, 1e-5);
  for (std::size_t i = 0; i < samples.values.size(); i += 2) {
    const double x = 1e4 * (samples.values[i] - 1);
    const double y = samples.values[i + 1] - 2;
    EXPECT_LE(x * x + 1.8 * x * y + y * y, 4);
  }
}

TEST(BuiltIn, IntersectionsHaveTheirVolumes) {
  // A thin lens, two crossed cylinders, and an orthant of a ball.
  expect_volume(intersection({ball({0, 0, 0}), ball({1.999, 0, 0})}), pi * 5.999 * 1e-6 / 12);
  expect_volume(intersection({{{0, 0, 0}, 1, 2, {1, 0, 0, 0, 1, 0}}, {{0, 0, 0}, 1, 2, {0, 1, 0, 0, 0, 1}}}),
                16.0 / 3);
  expect_volume(intersection({ball({0, 0, 0, 0})}, box(4, 0, infinity)), pi * pi / 32);
  expect_volume(intersection({ball({5, 5})}, Polytope(2)), pi);
}

TEST(BuiltIn, AnIntersectionKeepsItsPolytopesEqualities) {
  Polytope triangle = box(3, 0, 1);
  triangle.add_equality(std::vector<double>(3, 1), 1);
  // The plane is 1 / sqrt(3) from the origin, so the ball leaves a disc of radius 0.3 in the triangle.
  const Body body = intersection({ball({0, 0, 0}, std::sqrt(0.09 + 1.0 / 3))}, triangle);
  EXPECT_EQ(body.dimension(), 2);
  expect_volume(body, 0.09 * pi);
  for (const auto& rows : {sample(body, 2000, seeded<SampleOptions>()).values,
                           sample_certified(body, 500, seeded<CertifyOptions>()).values}) {
    std::vector<double> areas;
    for (std::size_t i = 0; i < rows.size(); i += 3) {
      ASSERT_NEAR(rows[i] + rows[i + 1] + rows[i + 2], 1, 1e-12);
      areas.push_back((std::pow(std::hypot(rows[i], rows[i + 1], rows[i + 2]), 2) - 1.0 / 3) / 0.09);
    }
    EXPECT_LT(uniform_score(areas, 1.5), max_law_score);
  }
}

TEST(BuiltIn, RefusalsNameTheirCause) {
  expect_refusal([] { intersection({}); }, "at least one");
  expect_refusal([] { intersection({ball({0, 0}, 1, 0.5)}); }, "p is 0.5");
  expect_refusal([] { intersection({ball({0, 0}, -1)}); }, "radius is -1");
  expect_refusal([] { intersection({ball({0, 0}), ball({0})}); }, "centre has 1");
  expect_refusal([] { intersection({ball({0, 0}), ball({2.1, 0})}); }, "empty");
  expect_refusal([] { intersection({ball({0, 0}), ball({2, 0})}); }, "no interior");
  expect_refusal([] { intersection({ball({0, 0})}, box(2, 0.8, 1)); }, "empty");
  expect_refusal([] { intersection({ball({0, 0})}, box(2, 1, 1)); }, "empty");
  expect_refusal([] { intersection({ball({0, 0}, 1, infinity)}, box(2, 1, 2)); }, "no interior");
  expect_refusal([] { intersection({{{0, 0}, 1, 2, {1, 1}}}); }, "bounded");
  expect_refusal([] { ellipsoid({0, 0}, {1, 2, 2, 1}); }, "positive definite");
}

TEST(Oracle, ASeedFixesTheRowsWhateverTheThreads) {
  std::vector<double> rows[2];
  for (const int threads : {1, 2}) {
    RoundingOptions rounding;
    auto options = seeded<SampleOptions>();
    options.control.threads = rounding.control.threads = threads;
    rows[threads - 1] = sample(oracle_body(&in_disc, {{0.9, 0}, 1e-3, 50}, rounding), 100, options).values;
  }
  EXPECT_EQ(rows[0], rows[1]);
}

TEST(Oracle, ABatchFunctionStaysOnItsCallersThreadAndMayThrow) {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> strayed = false;
  bool broken = false;
  const auto contains = [&](std::span<const double> points, std::span<std::uint8_t> inside) {
    if (broken) throw std::domain_error("broken");
    if (std::this_thread::get_id() != caller) strayed = true;
    for (std::size_t i = 0; i < inside.size(); ++i) inside[i] = in_disc(Point(&points[2 * i], 2)) ? 1 : 0;
  };
  const Body body = batch_oracle_body(contains, {{0, 0}, 0.5, 1.1}, {{"a", "b"}, "cpu", {}});
  EXPECT_THAT(body.polytope().names(), ::testing::ElementsAre("a", "b"));
  expect_volume(body, pi);
  sample(body, 100, seeded<SampleOptions>());
  sample_certified(body, 40, seeded<CertifyOptions>());
  EXPECT_FALSE(strayed);
  broken = true;
  EXPECT_THROW(sample(body, 100, seeded<SampleOptions>()), std::domain_error);
  EXPECT_THROW(sample_certified(body, 40, seeded<CertifyOptions>()), std::domain_error);
}

TEST(Oracle, RefusalsNameTheirCause) {
  expect_refusal([] { oracle_body(&in_disc, {{}, 1, 1}); }, "0 variables");
  expect_refusal([] { oracle_body(&in_disc, {{0, NAN}, 1, 1}); }, "entry 2 of the centre is nan");
  expect_refusal([] { oracle_body(&in_disc, {{0, 0}, 1, 0.5}); }, "radii are 1 and 0.5");
  expect_refusal([] { oracle_body(&in_disc, {{0, 0}, 1.1, 2}); }, "inner radius is wrong");
  expect_refusal([] { oracle_body(&in_disc, {{0, 0}, 0.1, 0.9}); }, "outer radius is wrong");
  expect_refusal([] { oracle_body(&in_disc, {{0, 0}, 1, 1, 0.1}); }, "rms radius");
  expect_refusal([] { oracle_body([](Point x) { return std::abs(x[0] - x[1]) < 1; }, {{0, 0}, 0.5, 10}); },
                 "beyond the outer radius");

  const Body disc = oracle_body(&in_disc, {{0, 0}, 1, 1});
  expect_refusal([&] { disc.save("unwritten"); }, "cannot be saved");
  SampleOptions options;
  options.target = Gaussian{};
  expect_refusal([&] { sample(disc, 1, options); }, "only the uniform target");
}

TEST(Density, MayLiveOnABodyFarFromItsStart) {
  // A Gaussian of spread 0.01 about (0, 3), cut to x > 0, from 200 spreads away.
  const auto potential = [](std::span<const double> points, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] =
          points[2 * i] < 0 ? infinity : 5e3 * std::pow(std::hypot(points[2 * i], points[2 * i + 1] - 3), 2);
  };
  const Density half = batch_density(potential, {1, 1});
  std::vector<double> rows = sample(half, 30000, seeded<SampleOptions>()).values;
  for (std::size_t i = 1; i < rows.size(); i += 2) rows[i] -= 3;
  EXPECT_LT(marginal_score(rows, {{1e4, 0, 0, 1}, {1e4, 0, -1, 1}}, 1.5), max_law_score);
  const VolumeEstimate estimate = integral(half, seeded<VolumeOptions>());
  EXPECT_NEAR(estimate.log_volume, std::log(pi * 1e-4), 4 * estimate.standard_error);
}

TEST(Density, RefusalsNameTheirCause) {
  const auto ramp = [](Point x) { return x[0] < 0 ? infinity : x[0]; };
  expect_refusal([&] { density(ramp, {-1}); }, "potential is inf");
  expect_refusal([&] { density(ramp, {0}); }, "edge");
  expect_refusal([&] { density(ramp, {1, 1}); }, "variable 2");
  expect_refusal([] { density([](Point x) { return std::abs(x[0] - x[1]); }, {0, 0}); },
                 "no finite integral");
  expect_refusal([] { density([](Point x) { return x[0]; }, {0}); }, "no finite integral");
  expect_refusal([&] { sample_certified(density(ramp, {1}).epigraph, 1); }, "epigraph");
}

}  // namespace
}  // namespace inandout::testing
