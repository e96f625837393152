// The sparse form against laws and integrals that are known exactly.
#include <gmock/gmock.h>

#include "host/bench/joint_law.hpp"
#include "host/plan/planner.hpp"
#include "inandout/inandout.hpp"
#include "kernels/sweep.hpp"
#include "kernels/tables.hpp"
#include "tests/certify/test_device.hpp"
#include "tests/support/random_facets.hpp"
#include "tests/support/seeded.hpp"
#include "tests/support/simplex.hpp"
#include "tests/support/sparse_body.hpp"

namespace inandout::testing {
namespace {

/// Takes a point to numbers that are independent and U(0,1) under the right law.
using ToUniforms = std::function<std::vector<double>(std::span<const double>)>;

class SparseLaw : public OnDevice {
 protected:
  static constexpr int size = 120;

  template <class Options>
  static Options options_for(const Target& target) {
    auto options = seeded<Options>();
    options.device = test_device();
    options.target = target;
    options.chains = 64;
    return options;
  }

  static void expect_law(const Body& body, const Target& target, const ToUniforms& to_uniforms,
                         Walk walk = Walk::automatic) {
    auto options = options_for<SampleOptions>(target);
    options.walk = walk;
    const int rows = effort() > 1 ? 16384 : 2048;
    ASSERT_EQ(make_plan({options, rows}, body, Progress()).frame().is_sparse(),
              body.prepared().frame.is_sparse());
    const Samples samples = sample(body, rows, options);
    EXPECT_EQ(samples.report.walk, Walk::coordinate);

    const std::size_t n = body.polytope().variables.size();
    Trace uniforms{samples.report.chains, 0, {}};
    std::vector<double> nearest_end;
    for (std::size_t first = 0; first < samples.values.size(); first += n) {
      const std::vector<double> point = to_uniforms({&samples.values[first], n});
      uniforms.features = static_cast<int>(point.size());
      uniforms.values.insert(uniforms.values.end(), point.begin(), point.end());
      const auto [least, most] = std::ranges::minmax(point);
      nearest_end.push_back(std::pow(std::max(1 - 2 * least, 2 * most - 1), uniforms.features));
    }
    EXPECT_LT(marginal_score(uniforms.values, std::vector<Tilted>(uniforms.features, {0, 0, 0, 1}), 2),
              max_law_score);
    EXPECT_LT(uniform_score(nearest_end, 2), max_law_score);
    std::mt19937_64 random(1);
    std::vector<float> exact(std::size_t{8192} * uniforms.features);
    for (float& value : exact) value = std::generate_canonical<float, 24>(random);
    EXPECT_LT(joint_law_score(uniforms, exact), max_joint_score);
  }

  static void expect_integral(const Body& body, const Target& target, double log_truth) {
    auto options = options_for<VolumeOptions>(target);
    options.walk = Walk::coordinate;
    options.error = effort() > 1 ? 0.02 : 0.08;
    ASSERT_TRUE(make_plan(Job(options), body, Progress()).frame().is_sparse());
    const VolumeEstimate estimate = volume(body, options);
    EXPECT_NEAR(estimate.log_volume, log_truth, 4 * estimate.standard_error);
  }
};

/// Variables in this range, with a sum of 1.
Polytope summing_to_one(int n, double low) {
  Polytope polytope = box(n, low, infinity);
  polytope.add_equality(std::vector<double>(n, 1), 1);
  return polytope;
}

/// 0 <= x1 <= x2 <= ...
Polytope rising(int n) {
  Polytope polytope = box(n, 0, infinity);
  for (int j = 1; j < n; ++j) polytope.constraints.push_back({"", {{j - 1, 1}, {j, -1}}, -infinity, 0});
  return polytope;
}

/// On `rising`, it makes step j exponential with the rate (n - j) / 4.
Exponential equal_slopes(int n) { return {std::vector<double>(n, 0.25)}; }

std::vector<double> steps_to_uniforms(std::span<const double> x) {
  std::vector<double> uniforms;
  for (std::size_t j = 0; j < x.size(); ++j)
    uniforms.push_back(std::exp(-0.25 * static_cast<double>(x.size() - j) * (x[j] - (j > 0 ? x[j - 1] : 0))));
  return uniforms;
}

TEST_F(SparseLaw, IsUniformOnASimplex) {
  expect_law(sparse_body(summing_to_one(size, 0)), Uniform{}, [](std::span<const double> x) {
    std::vector<double> uniforms;
    double left = 1;
    for (std::size_t j = 0; j + 1 < x.size(); left -= x[j++])
      uniforms.push_back(std::pow(1 - x[j] / left, x.size() - 1 - j));
    return uniforms;
  });
}

// Half of the others lie under the first variable and half over it, so one axis meets half of the facets.
TEST_F(SparseLaw, IsUniformWhereAnAxisHasMoreTurns) {
  const int half = effort() > 1 ? size / 2 : 10;
  Polytope polytope = box(2 * half + 1, 0, 1);
  for (int j = 1; j <= 2 * half; ++j) {
    const double sign = j <= half ? 1 : -1;
    polytope.constraints.push_back({"", {{0, -sign}, {j, sign}}, -infinity, 0});
  }
  const Body body = sparse_body(polytope);
  ASSERT_GT(std::ranges::max(Sweep(facets_of(body.prepared().frame)).turns), 1);
  expect_law(
      body, Uniform{},
      [&](std::span<const double> x) {
        // The first is the median of 2 half + 1 uniforms.
        double below = 0;
        for (int k = 0, n = 2 * half + 1; k <= half; ++k)
          below += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                            k * std::log(x[0]) + (n - k) * std::log1p(-x[0]));
        std::vector<double> uniforms{below};
        for (int j = 1; j <= 2 * half; ++j)
          uniforms.push_back(j <= half ? x[j] / x[0] : (1 - x[j]) / (1 - x[0]));
        return uniforms;
      },
      Walk::coordinate);
}

TEST_F(SparseLaw, IsExponentialOnACone) {
  expect_law(sparse_body(rising(size)), equal_slopes(size), steps_to_uniforms);
}

TEST_F(SparseLaw, SweepsKeepATargetInTheDenseFormToo) {
  const int n = effort() > 1 ? 12 : 3;
  expect_law(Body(rising(n)), equal_slopes(n), steps_to_uniforms, Walk::coordinate);
}

constexpr double sigma = 0.3;

/// Its mean is far from the plane on which the variables sum to 1.
Gaussian distant_gaussian(int n) {
  Gaussian gaussian{{}, sigma, {}};
  for (int j = 0; j < n; ++j) gaussian.mean.push_back(1000 + std::sin(j));
  return gaussian;
}

/// The law of x[j] on that plane, given that it and those after it sum to `left`: its mean and its spread.
std::pair<double, double> law_given_sum(std::span<const double> mean, std::size_t j, double left) {
  const auto count = static_cast<double>(mean.size() - j);
  return {mean[j] + (left - std::reduce(mean.begin() + j, mean.end())) / count,
          sigma * std::sqrt(1 - 1 / count)};
}

/// The plane, cut one spread above the first variable's mean.
Body cut_plane(const Gaussian& gaussian) {
  Polytope polytope = summing_to_one(static_cast<int>(gaussian.mean.size()), -infinity);
  const auto [centre, spread] = law_given_sum(gaussian.mean, 0, 1);
  polytope.variables[0].lower = centre + spread;
  return sparse_body(polytope);
}

TEST_F(SparseLaw, IsGaussianOnACutPlane) {
  const Gaussian gaussian = distant_gaussian(size);
  expect_law(
      cut_plane(gaussian), gaussian,
      [&](std::span<const double> x) {
        std::vector<double> uniforms;
        double left = 1;
        for (std::size_t j = 0; j + 1 < x.size(); left -= x[j++]) {
          const auto [centre, spread] = law_given_sum(gaussian.mean, j, left);
          uniforms.push_back(normal_cdf((centre - x[j]) / spread) / (j == 0 ? normal_cdf(-1) : 1));
        }
        return uniforms;
      },
      Walk::coordinate);
}

TEST_F(SparseLaw, GivesVolumesIntegralsAndProbabilities) {
  const int n = effort() > 1 ? 40 : 3;
  expect_integral(sparse_body(summing_to_one(n, 0)), Uniform{}, std::log(n) / 2 - std::lgamma(n));
  expect_integral(sparse_body(rising(n)), equal_slopes(n), n * std::log(4) - std::lgamma(n + 1));
  const Gaussian gaussian = distant_gaussian(n);
  expect_integral(cut_plane(gaussian), gaussian, std::log(normal_cdf(-1)));
}

// One variable and its facet have a term for every axis.
TEST_F(SparseLaw, MapsBackLongRowsAndMirrorsAPointThatIsOutside) {
  constexpr int n = 300;
  const Body body = sparse_body(summing_to_one(n, 0));
  const Frame& frame = body.prepared().frame;
  const auto batch = make_test_batch(problem_of(frame), {&walks::coordinate, 2, {}, {}});
  std::vector<float> points(2 * (n - 1));
  const float gauge = Gauges(facets_of(frame)).of(std::vector<float>(n - 1, 1)).front();
  for (int j = 0; j < n - 1; ++j) {
    points[j] = 0.3F * static_cast<float>(std::sin(j));
    points[n - 1 + j] = 1.001F / gauge;
  }
  batch->place(points);
  const std::span<const double> rows = draw_rows(*batch, 1, 0);
  for (int j = 0; j < n; ++j) {
    double expected = frame.shift[j];
    frame.basis_rows().for_each_entry(j, [&](int axis, double entry) { expected += entry * points[axis]; });
    EXPECT_NEAR(rows[j], expected, 1e-7);
  }
  EXPECT_NEAR(std::ranges::min(rows.subspan(n)) * n, 0.001, 3e-4);
  EXPECT_NEAR(std::reduce(rows.begin() + n, rows.end()), 1, 1e-12);
}

TEST_F(SparseLaw, GivesWayToTheDenseFormWhereSweepsAreSlow) {
  if (effort() == 1) GTEST_SKIP() << "too slow for a simulator";
  const Polytope polytope = random_facets(60, 1200, 1);
  const auto options = options_for<SampleOptions>(Uniform{});
  const Samples samples = sample(sparse_body(polytope), 256, options);
  EXPECT_EQ(samples.report.walk, Walk::billiard);
  EXPECT_EQ(samples.values, sample(Body(polytope), 256, options).values);
}

TEST_F(SparseLaw, OtherJobsTakeTheDenseForm) {
  const Body body = sparse_body(summing_to_one(4, 0));
  const auto is_sparse_for = [&](const Job& job) {
    return make_plan(job, body, Progress()).frame().is_sparse();
  };
  auto sampling = options_for<SampleOptions>(Uniform{});
  EXPECT_TRUE(is_sparse_for({sampling, 10}));
  sampling.target = Gaussian{{}, 1, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
  EXPECT_FALSE(is_sparse_for({sampling, 10}));
  sampling.target = Uniform{};
  sampling.walk = Walk::in_and_out;
  EXPECT_FALSE(is_sparse_for({sampling, 10}));

  auto measuring = options_for<VolumeOptions>(Uniform{});
  measuring.schedule = Schedule::balls;
  measuring.error = 0.1;
  EXPECT_FALSE(is_sparse_for(Job(measuring)));
  const VolumeEstimate estimate = volume(body, measuring);
  EXPECT_NEAR(estimate.log_volume, std::log(2.0 / 6), 4 * estimate.standard_error);
}

}  // namespace
}  // namespace inandout::testing
