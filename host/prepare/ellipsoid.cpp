// At the optimum there are weights w, zero on rows that the ellipsoid does not touch, such that
//   c minimises V - sum of w ln(slack),  E^-2 = sum of w a a' / slack^2 + P / 3,  |E a| <= slack.
// The weights are found by a fixed-point iteration, which needs no matrix of rows by rows.
#include "host/prepare/ellipsoid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/common/progress.hpp"
#include "inandout/error.hpp"
#include "inandout/polytope.hpp"

namespace inandout::prepare {
namespace {

/// How far the mean radius may fall short of the optimum's.
constexpr double accuracy = 0.01;
/// The last ellipsoid is inscribed like any other, so reaching this limit costs only a little roundness.
constexpr int most_rounds = 60;
/// A weight that keeps moving one way speeds up, which about halves the rounds.
constexpr double momentum = 0.7;

Vector barrier_gradient(const Region& region, const Vector& weights) {
  Vector prices(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) prices[i] = weights[i] / region.slacks[i];
  Vector gradient = region.normals.transposed_times(prices);
  add_scaled(gradient, 1, region.gradient());
  return gradient;
}

/// The multiple of a descent direction that minimises the weighted barrier, by Newton steps in a bracket.
double line_minimum(const Region& region, const Vector& weights, const Vector& direction) {
  Vector rates = region.normals.times(direction);
  double low = 0;
  double high = infinity;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    rates[i] /= region.slacks[i];
    // A row of little weight hardly repels, so no step may take more than half of any slack.
    if (rates[i] > 0) high = std::min(high, 0.5 / rates[i]);
  }
  const double pull = dot(region.gradient(), direction);
  const double stiffness = std::pow(norm(region.springs.times(direction)), 2);
  double length = 0;
  for (int round = 0; round < 8; ++round) {
    double slope = pull + length * stiffness;
    double curvature = stiffness;
    for (std::size_t i = 0; i < rates.size(); ++i) {
      const double rate = rates[i] / (1 - length * rates[i]);
      slope += weights[i] * rate;
      curvature += weights[i] * rate * rate;
    }
    (slope < 0 ? low : high) = length;
    const double next = std::clamp(length - slope / curvature, low, high);
    if (std::abs(next - length) <= 0.05 * next) return next;
    length = next;
  }
  return length;
}

/// Conjugate gradients suffice, as the factor of the last round's matrix is near that of the Hessian.
void recentre(Region& region, const Vector& weights, const Matrix& factor) {
  Vector direction(region.dimension());
  Vector previous;
  double previous_square = 0;
  for (int round = 0; round < 12; ++round) {
    const Vector gradient = barrier_gradient(region, weights);
    const Vector ascent = solve_cholesky(factor, gradient);
    const double square = dot(gradient, ascent);
    if (square < 1e-4) return;
    if (round > 0) scale(direction, std::max(0.0, square - dot(ascent, previous)) / previous_square);
    if (dot(direction, gradient) > square / 2) scale(direction, 0);
    add_scaled(direction, -1, ascent);
    Vector step = direction;
    scale(step, line_minimum(region, weights, direction));
    region.move(step);
    previous = gradient;
    previous_square = square;
  }
}

/// The ellipsoid |factor' z| <= 1.
struct Ellipsoid {
  Matrix factor;
  Matrix inverse;
  Vector reaches;  ///< how far it reaches towards each row, 1 if touching
};

Ellipsoid ellipsoid_of(Region& region, Vector weights) {
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = weights[i] / region.slacks[i] / region.slacks[i];
  std::optional<Matrix> factor = region.factor(weights, 1.0 / 3);
  if (!factor) throw NotConverged("the body is too thin to be rounded in double precision");
  Matrix inverse = *factor;
  invert_triangle(inverse);
  Vector reaches = region.normals.lengths_after(inverse);
  for (std::size_t i = 0; i < reaches.size(); ++i) reaches[i] /= region.slacks[i];
  return {std::move(*factor), std::move(inverse), std::move(reaches)};
}

/// With u = a . z / slack and r the longest reach, the sum of w (1 - u) (r |z| + u) is at least 0 in the
/// region, and the sum of w u^2 is |z|^2, in the coordinates that make the ellipsoid the unit ball.
double outer_radius(const Region& region, const Vector& weights, const Matrix& inverse, double reach) {
  if (region.springs.count() > 0 || norm(region.slope) > 0) return infinity;
  const double drift = norm(times(inverse, barrier_gradient(region, weights)));
  if (reach * drift > 0.5) return infinity;
  return 1.01 * (std::reduce(weights.begin(), weights.end()) * reach + drift) / (1 - reach * drift);
}

}  // namespace

double fit_ellipsoid(Region& region, const Progress& progress) {
  const double d = region.dimension();
  // A row whose weight had vanished could not regain it in time.
  const double least_weight = 0.1 * accuracy * d / std::max<double>(region.rows(), d);
  Vector weights(region.rows(), 1);
  Vector growth(region.rows());
  for (int round = 0;; ++round) {
    const ProgressScope stage(progress, "rounding");
    Ellipsoid ellipsoid = ellipsoid_of(region, weights);
    Vector& reaches = ellipsoid.reaches;
    double longest = 0;
    double misfit = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      longest = std::max(longest, reaches[i]);
      misfit += weights[i] * std::abs(1 - reaches[i]) / d;
    }
    const double radius = outer_radius(region, weights, ellipsoid.inverse, longest);
    std::vector<int> kept = indices(weights.size());
    if (radius < infinity) std::erase_if(kept, [&](int i) { return reaches[i] * radius < 1; });
    region.keep_rows(kept);
    if ((longest < 1 + accuracy && misfit < accuracy) || round == most_rounds) {
      // Left to the end, since it costs sparse rows their zeros.
      region.whiten(ellipsoid.inverse);
      return radius;
    }

    weights = select(weights, kept);
    reaches = select(reaches, kept);
    growth = select(growth, kept);
    // A power of 2 gives each row its leverage, which is exact for a cube or a simplex. Repeated, it would
    // make the centre swing between opposite rows.
    const double power = round == 0 ? 2 : 1.5;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double push = power * std::log(reaches[i]);
      growth[i] = push + (round > 2 && push * growth[i] > 0 ? momentum * growth[i] : 0);
      weights[i] = std::max(least_weight, weights[i] * std::exp(growth[i]));
    }
    recentre(region, weights, ellipsoid.factor);
  }
}

}  // namespace inandout::prepare
