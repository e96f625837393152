#include "host/certify/radii.hpp"

#include <algorithm>
#include <cmath>

#include "host/prepare/matrix.hpp"
#include "inandout/error.hpp"

namespace inandout::certify {
namespace {

using namespace prepare;

/// Far above the rounding errors of the sums that a bound comes from.
constexpr double margin = 1 + 1e-9;
constexpr int most_support_rounds = 40;
constexpr int weighting_rounds = 40;
constexpr int slabs_per_dimension = 8;

/// direction . z <= height + slack |z| all over the body.
struct Support {
  double height = infinity;
  double slack = 0;

  double within(double radius) const { return height + slack * radius; }
};

/// For the body rows . z <= 1, any y >= 0 gives the height sum(y) and the slack |direction - rows' y|.
/// Affine scaling (Dikin 1967) brings y close to the best.
Support support_of(const Matrix& rows, const Vector& direction) {
  const int d = rows.columns;
  Vector slacks(rows.rows, 1);
  Vector weights(rows.rows);
  Support best;
  double reached = 0;
  for (int round = 0; round < most_support_rounds && best.within(4 * d) > 1.002 * reached; ++round) {
    std::ranges::transform(slacks, weights.begin(), [](double slack) { return 1 / (slack * slack); });
    Matrix root(d, d);
    add_gram(root, rows, weights);
    if (!factor_cholesky(root)) break;
    invert_triangle(root);
    const Vector step = transposed_times(root, times(root, direction));
    const Vector rates = times(rows, step);

    Vector multipliers(rows.rows);
    Support support{0, 0};
    double length = infinity;
    for (int i = 0; i < rows.rows; ++i) {
      support.height += multipliers[i] = std::max(weights[i] * rates[i], 0.0);
      if (rates[i] > 0) length = std::min(length, 2.0 / 3 * slacks[i] / rates[i]);
    }
    Vector residual = transposed_times(rows, multipliers);
    add_scaled(residual, -1, direction);
    support.slack = norm(residual);
    if (support.within(4 * d) < best.within(4 * d)) best = support;
    if (length == infinity) break;
    add_scaled(slacks, -length, rates);
    reached += length * dot(direction, step);
  }
  return best;
}

/// The distance to the furthest corner of the bounding box.
double box_radius(const Matrix& rows, const Watch& watch) {
  Vector heights(rows.columns);
  Vector slacks(rows.columns);
  for (int j = 0; j < rows.columns; ++j)
    for (const double sign : {1, -1}) {
      watch.poll("proving the outer radius");
      Vector axis(rows.columns);
      axis[j] = sign;
      const Support support = support_of(rows, axis);
      heights[j] = std::max(heights[j], support.height);
      slacks[j] = std::max(slacks[j], support.slack);
    }
  if (!(norm(heights) < infinity && norm(slacks) < 0.5))
    throw NotConverged("no outer radius could be proved for the rounded body");
  return norm(heights) / (1 - norm(slacks));
}

/// The body lies in the slabs -depth <= u = row . z <= 1, where (1 - u) (u + depth) >= 0. Any weighted sum of
/// these is an ellipsoid that holds it. The weights are moved toward the ellipsoid's longest axes.
double slab_radius(const Matrix& rows, const Vector& depths) {
  const int d = rows.columns;
  Vector weights(rows.rows, 1);
  double best = infinity;
  for (int round = 0; round < weighting_rounds; ++round) {
    Matrix form(d, d);
    add_gram(form, rows, weights);
    const Matrix along = times(rows, eigenvectors(form));
    Vector curvatures(d);
    Vector tilts(rows.rows);
    for (int i = 0; i < rows.rows; ++i) {
      for (int k = 0; k < d; ++k) curvatures[k] += weights[i] * along[i][k] * along[i][k];
      tilts[i] = weights[i] * (1 - depths[i]);
    }
    const double least = std::ranges::min(curvatures) / margin;
    for (int k = 0; k < d; ++k) form[k][k] -= least;
    if (!(least > 0) || !factor_cholesky(form)) break;
    // least |z|^2 <= tilt |z| + level
    const double tilt = norm(transposed_times(rows, tilts));
    const double level = dot(weights, depths);
    best = std::min(best, (tilt + std::sqrt(tilt * tilt + 4 * least * level)) / (2 * least));

    for (int i = 0; i < rows.rows; ++i) {
      double use = 0;
      for (int k = 0; k < d; ++k) use += along[i][k] * along[i][k] * std::pow(least / curvatures[k], 4);
      weights[i] *= std::pow(use / depths[i], 0.25);
    }
    scale(weights, 1 / std::ranges::max(weights));
  }
  return best;
}

/// Vertex k of a simplex is where all facets but k meet, so its radius and second moment are known exactly.
Extent simplex_extent(const Matrix& rows) {
  const int d = rows.columns;
  // The slacks at vertex k are a multiple of unit vector k, so (vertex, 1) is a multiple of a column of the
  // inverse of (-rows, 1).
  Matrix lifted(d + 1, d + 1);
  for (int i = 0; i <= d; ++i) {
    add_scaled(lifted[i].first(d), -1, rows[i]);
    lifted[i][d] = 1;
  }
  Matrix root(d + 1, d + 1);
  add_gram(root, lifted, Vector(d + 1, 1));
  if (!factor_cholesky(root)) throw NotConverged("no outer radius could be proved for the rounded body");
  invert_triangle(root);

  Vector sum(d);
  double squares = 0;
  double furthest = 0;
  for (int k = 0; k <= d; ++k) {
    Vector vertex = transposed_times(root, times(root, lifted[k]));
    scale(vertex, 1 / vertex.back());
    vertex.pop_back();
    add_scaled(sum, 1, vertex);
    squares += dot(vertex, vertex);
    furthest = std::max(furthest, norm(vertex));
  }
  return {d, margin * furthest, margin * std::sqrt((squares + dot(sum, sum)) / (d + 1) / (d + 2))};
}

}  // namespace

Extent prove_extent(const Frame& frame, const Watch& watch) {
  const int d = frame.dimension;
  Matrix rows(frame.facets(), d, frame.normals);
  for (int i = 0; i < rows.rows; ++i) scale(rows[i], 1 / frame.offsets[i]);
  if (rows.rows == d + 1) return simplex_extent(rows);
  const double radius = margin * box_radius(rows, watch);

  // Any of the slabs will do, and the nearest facets tell the most.
  std::vector<int> nearest = indices(rows.rows);
  std::ranges::stable_sort(nearest, {}, [&](int facet) { return frame.offsets[facet]; });
  nearest.resize(std::min(rows.rows, std::max(256, slabs_per_dimension * d)));
  Vector depths;
  for (const int facet : nearest) {
    watch.poll("proving the outer radius");
    Vector inward(d);
    add_scaled(inward, -1, rows[facet]);
    depths.push_back(std::min(support_of(rows, inward).within(radius), norm(inward) * radius));
  }
  return {d, std::min(radius, margin * slab_radius(select(rows, nearest), depths))};
}

}  // namespace inandout::certify
