// What a user says of an oracle or a density is refuted where it is false, and never where it is true.
#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "host/certify/evidence.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/laws.hpp"
#include "tests/support/seeded.hpp"

namespace inandout::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

auto refuses(const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

/// From the point whose coordinates are all `level`.
double squared_distance(Point x, double level = 0) {
  double sum = 0;
  for (int j = 0; j < x.size(); ++j) sum += (x[j] - level) * (x[j] - level);
  return sum;
}

/// The points that a refusal names, in order.
std::vector<std::vector<double>> points_named_by(const std::function<void()>& call) {
  std::vector<std::vector<double>> points;
  try {
    call();
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), HasSubstr("not convex"));
    for (const char* next = std::strchr(error.what(), '['); next != nullptr; next = std::strchr(next, '[')) {
      points.emplace_back();
      for (char* end = nullptr; *next != ']'; next = end)
        points.back().push_back(std::strtod(next + 1, &end));
    }
  }
  return points;
}

Point view(const std::vector<double>& point) { return {point.data(), static_cast<int>(point.size())}; }

TEST(Convexity, ASecondModeIsFoundOffEveryAxis) {
  for (const int d : {1, 2, 30})
    for (const double gap : {4.0, 10.0, 300.0}) {
      const auto mixture = [level = gap / std::sqrt(d)](Point x) {
        const double near = squared_distance(x) / 2;
        const double far = squared_distance(x, level) / 2;
        return std::min(near, far) - std::log1p(std::exp(-std::abs(near - far)));
      };
      const auto points = points_named_by([&] { density(mixture, std::vector<double>(d)); });
      ASSERT_EQ(points.size(), 3U) << d << ", " << gap;
      const double share = (points[2][0] - points[0][0]) / (points[1][0] - points[0][0]);
      EXPECT_GT(mixture(view(points[2])),
                std::lerp(mixture(view(points[0])), mixture(view(points[1])), share));
    }
}

TEST(Convexity, HeavyTailsAndBrokenSupportsAreRefused) {
  for (const double freedom : {1.0, 30.0})
    EXPECT_THAT(
        [&] {
          density([=](Point x) { return (freedom + 3) / 2 * std::log1p(squared_distance(x) / freedom); },
                  {0, 0, 0});
        },
        refuses("not convex"));
  const auto islands = [](Point x) { return std::abs(std::abs(x[0]) - 3) < 1 ? x[1] * x[1] : infinity; };
  EXPECT_THAT([&] { density(islands, {3, 0}); }, refuses("not convex"));
}

TEST(Convexity, ClumsyArithmeticIsNotHeldAgainstADensity) {
  const std::function<double(Point)> potentials[] = {
      [](Point x) { return -std::log(std::exp(-std::abs(x[0]) - std::abs(x[1]))); },
      [](Point x) { return static_cast<float>(1e5 + std::abs(x[0] + x[1]) + std::abs(x[0])); },
      [](Point x) { return std::log(std::exp(x[0]) + std::exp(x[1]) + std::exp(-x[0] - x[1])); },
      [](Point x) { return std::exp(2 * x[0]) / std::exp(x[0]) - x[0] + std::cosh(x[1]); }};
  for (const auto& potential : potentials) EXPECT_NO_THROW(density(potential, {0.1, 0.2}));
}

TEST(Convexity, RandomConvexSetsAndPotentialsPass) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const int d = 1 + static_cast<int>(random() % 6);
    const KnownBody known(d, d == 1 ? 2 : d + 1 + static_cast<int>(random() % 9), trial);
    const double unit = std::pow(10, static_cast<double>(random() % 13) - 6);
    const auto gauge = [&](Point x) {
      double largest = 0;
      for (auto normal = known.frame().normals.begin(); normal != known.frame().normals.end(); normal += d) {
        double height = 0;
        for (int j = 0; j < d; ++j) height += normal[j] * (x[j] / unit - 7);
        largest = std::max(largest, height);
      }
      return largest;
    };
    const std::vector<double> centre(d, 7 * unit);
    EXPECT_NO_THROW(oracle_body([&](Point x) { return gauge(x) <= 1; }, {centre, unit, 2 * d * unit}))
        << trial;
    EXPECT_NO_THROW(density([&](Point x) { return std::pow(gauge(x), 1 + trial % 3); }, centre)) << trial;
  }
}

TEST(Convexity, ASetIsRefusedWithThreePoints) {
  const std::pair<int, std::function<bool(Point)>> sets[] = {
      {2, [](Point x) { return squared_distance(x) <= 1 || squared_distance(x, 4) <= 1; }},
      {3, [](Point x) { return squared_distance(x) <= 9 && squared_distance(x, 1) >= 0.5; }},
      {20, [](Point x) { return squared_distance(x) <= 9 && (x[0] < 0.5 || x[1] < 0.5); }}};
  for (const auto& [d, contains] : sets) {
    const auto points = points_named_by([&] { oracle_body(contains, {std::vector<double>(d), 0.5, 7}); });
    ASSERT_EQ(points.size(), 3U) << d;
    EXPECT_TRUE(contains(view(points[0])) && contains(view(points[1])) && !contains(view(points[2])));
  }
}

TEST(Radii, AreProbedOffTheAxes) {
  const auto slab = [](Point x) { return std::abs(x[0] - x[1]) <= 1.42 && std::abs(x[0] + x[1]) <= 141; };
  EXPECT_THAT([&] { oracle_body(slab, {{0, 0}, 1, 2}); }, refuses("outer radius is wrong"));
  EXPECT_THAT([&] { oracle_body(slab, {{0, 0}, 1.3, 200}); }, refuses("inner radius is wrong"));
}

// The oracle answers as a disc until it is certified, so that no probe can have seen the fault.
TEST(Certificate, IsRefusedWhereItsOwnRunRefutesAnAssumption) {
  const auto certify = [](const Bounds& bounds, const std::function<bool(Point)>& later) {
    std::function<bool(Point)> contains = [](Point x) { return squared_distance(x) <= 1; };
    const Body body = oracle_body(std::cref(contains), bounds);
    contains = later;
    sample_certified(body, 500, seeded<CertifyOptions>());
  };
  const auto disc = [](double radius) {
    return [=](Point x) { return squared_distance(x) <= radius * radius; };
  };
  EXPECT_NO_THROW(certify({{0, 0}, 1, 1}, disc(1)));
  EXPECT_THAT([&] { certify({{0, 0}, 1, 1}, disc(1.001)); }, refuses("outer radius is wrong"));
  EXPECT_THAT([&] { certify({{0, 0}, 1, 1}, disc(0.999)); }, refuses("inner radius is wrong"));
  EXPECT_THAT(
      [&] { certify({{0, 0}, 0.5, 1}, [&](Point x) { return disc(1)(x) && (x[0] < 0.4 || x[1] < 0.4); }); },
      refuses("not convex"));
  EXPECT_THAT([&] { certify({{0, 0}, 0.5, 1, 0.4}, disc(1)); }, refuses("rms radius is wrong"));
}

TEST(Certificate, IsRefusedWhereTooManyChainsFail) {
  Certificate plan;
  plan.failure = 1e-3;
  plan.outer_radius = 1;
  certify::Evidence evidence;
  evidence.add(std::vector<double>(1000), 1, 5);
  EXPECT_NO_THROW(evidence.require_plausible(plan, {}));
  evidence.add(std::vector<double>(1000), 1, 30);
  EXPECT_THAT([&] { evidence.require_plausible(plan, {}); }, refuses("35 of 2035"));
}

}  // namespace
}  // namespace inandout::testing
