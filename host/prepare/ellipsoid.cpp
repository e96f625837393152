// At the optimum there are weights w, zero on rows that the ellipsoid does not touch, such that
//   c minimises V - sum of w ln(slack),  E^-2 = sum of w a a' / slack^2 + P / 3,  |E a| <= slack.
// With no potential, these are the conditions of John (1948). The weights come from the fixed-point iteration
// of Cohen, Cousins, Lee and Yang (2019), which needs no matrix of rows by rows. Theirs is for a symmetric
// body, so here the centre moves between rounds.
#include "host/prepare/ellipsoid.hpp"

#include "host/prepare/centre.hpp"
#include "host/prepare/sieve.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {
namespace {

/// How far the mean radius may fall short of the optimum's.
constexpr double accuracy = 0.01;
/// The last ellipsoid is inscribed like any other, so reaching this limit costs only a little roundness.
constexpr int most_rounds = 60;
/// A weight that keeps moving one way speeds up, which about halves the rounds.
constexpr double momentum = 0.7;
/// A crowd of rows on one side can set the centre swinging. Each round that misfits by this much then damps
/// the steps of the weights.
constexpr double wild_misfit = 0.5;
constexpr double damping = 0.8;
constexpr double least_power = 0.75;
/// Every round moves the centre again, so a few rough steps will do in each.
constexpr int most_centring_steps = 12;
constexpr int most_line_steps = 8;
constexpr double line_accuracy = 0.05;
/// A Newton decrement under this puts the barrier's minimum near. In a corner that is far from it, the
/// weights alone would seem right.
constexpr double most_drift = 0.5;
constexpr const char* too_thin = "the body is too thin to be rounded in double precision";

Vector barrier_gradient(const Region& region, const Vector& weights) {
  return region.normals.transposed_times(weights.cwiseQuotient(region.slacks)) + region.gradient();
}

/// The Newton decrement, for axes that whiten the barrier's Hessian.
double drift_of(const Region& region, const Vector& weights, const Matrix& axes) {
  return (axes.transpose() * barrier_gradient(region, weights)).norm();
}

/// The multiple of a descent direction that minimises the weighted barrier, by Newton steps in a bracket.
double line_minimum(const Region& region, const Vector& weights, const Vector& direction) {
  const Eigen::ArrayXd rates = (region.normals * direction).cwiseQuotient(region.slacks);
  double low = 0;
  // A row of little weight hardly repels, so no step may take more than half of any slack.
  double high = (rates > 0).any() ? 0.5 / rates.maxCoeff() : infinity;
  const double potential_slope = region.gradient().dot(direction);
  const double potential_curvature = (region.precision_factor * direction).squaredNorm();
  double length = 0;
  for (int step = 0; step < most_line_steps; ++step) {
    const Vector rates_here = rates / (1 - length * rates);
    const double slope = potential_slope + length * potential_curvature + weights.dot(rates_here);
    const double curvature = potential_curvature + weights.dot(rates_here.cwiseAbs2());
    (slope < 0 ? low : high) = length;
    const double next = std::clamp(length - slope / curvature, low, high);
    if (std::abs(next - length) <= line_accuracy * next) return next;
    length = next;
  }
  return length;
}

/// Conjugate gradients (Polak and Ribiere 1969) suffice, as the factor of the last round's matrix is near
/// that of the Hessian.
void recentre(Region& region, const Vector& weights, const Matrix& factor) {
  Vector direction = Vector::Zero(region.dimension());
  Vector previous;
  double previous_square = 0;
  for (int step = 0; step < most_centring_steps; ++step) {
    const Vector gradient = barrier_gradient(region, weights);
    const Vector ascent = solve_cholesky(factor, gradient);
    const double square = gradient.dot(ascent);
    if (square < accuracy * accuracy) return;
    if (step > 0) direction *= std::max(0.0, square - ascent.dot(previous)) / previous_square;
    if (direction.dot(gradient) > square / 2) direction.setZero();
    direction -= ascent;
    region.move(line_minimum(region, weights, direction) * direction);
    previous = gradient;
    previous_square = square;
  }
}

/// With u = a . z / slack and r the longest reach, the sum of w (1 - u) (r |z| + u) is at least 0 in the
/// region, and the sum of w u^2 is |z|^2, in the coordinates that make the ellipsoid the unit ball.
double outer_radius(const Region& region, const Vector& weights, double drift, double reach) {
  if (region.precision.size() > 0 || region.slope.norm() > 0) return infinity;
  if (reach * drift > most_drift) return infinity;
  return (1 + accuracy) * (weights.sum() * reach + drift) / (1 - reach * drift);
}

Matrix factor_of(Region& region, const Vector& weights) {
  std::optional<Matrix> factor =
      region.factor(weights.array() / region.slacks.array() / region.slacks.array(), 1.0 / 3);
  if (!factor) throw NotConverged(too_thin);
  return std::move(*factor);
}

}  // namespace

// Equal weights give Dikin's ellipsoid, which is round enough for the sieve.
void thin_out(Region& region, const Progress& progress) {
  const Index count = region.rows();
  if (!favours_sieve(count, region.dimension())) return;
  const Vector weights = Vector::Ones(count);
  const Matrix axes = whitening_axes(factor_of(region, weights));
  Matrix rows = region.normals.times_triangle(axes);
  rows.array().colwise() /= region.slacks.array();
  const double reach = rows.rowwise().norm().maxCoeff();
  region.keep_rows(
      sift(rows, outer_radius(region, weights, drift_of(region, weights, axes), reach), progress));
  if (region.rows() < count && !find_centre(region, progress)) throw NotConverged(too_thin);
}

double fit_ellipsoid(Region& region, const Progress& progress) {
  assert((region.slacks.array() > 0).all());
  const double d = region.dimension();
  // A row whose weight had vanished could not regain it in time.
  const double least_weight = 0.1 * accuracy * d / std::max<double>(region.rows(), d);
  Vector weights = Vector::Ones(region.rows());
  Vector growth = Vector::Zero(region.rows());
  double power = 2;
  for (int round = 0;; ++round) {
    const ProgressScope stage(progress, "rounding");
    const Matrix factor = factor_of(region, weights);
    const Matrix axes = whitening_axes(factor);
    // How far the ellipsoid reaches towards each row, 1 if touching.
    Vector reaches = region.normals.row_norms_after(axes).cwiseQuotient(region.slacks);
    const double longest = reaches.lpNorm<Eigen::Infinity>();
    const double misfit = (weights.array() * (1 - reaches.array()).abs()).sum() / d;
    const double drift = drift_of(region, weights, axes);
    const double radius = outer_radius(region, weights, drift, longest);
    const std::vector<int> kept =
        indices_where(region.rows(), [&](int i) { return !(reaches[i] * radius < 1); });
    region.keep_rows(kept);
    if ((longest < 1 + accuracy && misfit < accuracy && drift < most_drift) || round == most_rounds) {
      // Left to the end, since it costs sparse rows their zeros.
      region.whiten(axes);
      return radius;
    }

    for (Vector* values : {&weights, &reaches, &growth}) *values = (*values)(kept).eval();
    // A power of 2 gives each row its leverage, which is exact for a cube or a simplex. Repeated, it would
    // make the centre swing between opposite rows.
    const bool swings = round > 2 && misfit > wild_misfit;
    if (swings) power = std::max(least_power, damping * power);
    if (round == 1) power = 1.5;
    for (Index i = 0; i < weights.size(); ++i) {
      // Most of very many rows rest at the least weight, and are spared the logarithm.
      if (weights[i] == least_weight && reaches[i] < 1) {
        growth[i] = 0;
        continue;
      }
      const double push = power * std::log(reaches[i]);
      growth[i] = push + (round > 2 && !swings && push * growth[i] > 0 ? momentum * growth[i] : 0);
      weights[i] = std::max(least_weight, weights[i] * std::exp(growth[i]));
    }
    recentre(region, weights, factor);
  }
}

}  // namespace inandout::prepare
