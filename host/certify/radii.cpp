#include "host/certify/radii.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/prepare/matrix.hpp"
#include "inandout/error.hpp"

namespace inandout::certify {
namespace {

using namespace prepare;

/// Far above the rounding errors of the sums that a bound comes from.
constexpr double margin = 1 + 1e-9;
constexpr int most_support_rounds = 40;
constexpr int weighting_rounds = 200;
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
double box_radius(const Matrix& rows, const Progress& progress) {
  Vector heights(rows.columns);
  Vector slacks(rows.columns);
  for (int j = 0; j < rows.columns; ++j)
    for (const double sign : {1, -1}) {
      progress.poll("proving the outer radius");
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

/// The set z' form z <= tilt . z + level. For any curvature c that leaves form - c I positive definite, it
/// has c |z|^2 <= level + tilt' (form - c I)^-1 tilt / 4.
struct Quadric {
  Matrix form;  ///< its lower triangle
  Vector tilt;
  double level;

  double radius(double curvature) const {
    Matrix root = form;
    for (int k = 0; k < root.rows; ++k) root[k][k] -= curvature;
    if (!(curvature > 0) || !factor_cholesky(root)) return infinity;
    invert_triangle(root);
    return std::sqrt((level + std::pow(norm(times(root, tilt)), 2) / 4) / curvature);
  }
};

/// Along the quadric's own axes, a good curvature for its bound, and a soft estimate of where it reaches
/// furthest: the mean and variances of a cloud of points.
struct FarEnd {
  double curvature = 0;
  Vector mean, variances;

  FarEnd(const Vector& curvatures, const Vector& tilt, double level)
      : mean(tilt.size()), variances(tilt.size()) {
    const double least = std::ranges::min(curvatures);
    double squared_radius = infinity;
    for (double gap = 0.9; gap > 1e-6; gap *= 0.8) {
      const double tried = least * (1 - gap);
      double sum = level;
      for (std::size_t k = 0; k < tilt.size(); ++k) sum += tilt[k] * tilt[k] / (4 * (curvatures[k] - tried));
      if (sum / tried >= squared_radius) break;
      squared_radius = sum / tried;
      curvature = tried;
    }
    const double soft = std::min(curvature, 0.9 * least);
    for (std::size_t k = 0; k < tilt.size(); ++k) {
      mean[k] = tilt[k] / (2 * (curvatures[k] - soft));
      variances[k] = std::pow(least / (curvatures[k] - soft), 2);
    }
    scale(variances,
          std::max(squared_radius - dot(mean, mean), 0.0) / std::reduce(variances.begin(), variances.end()));
  }
};

/// The body lies in the slabs -depth <= u = row . z <= 1, where (1 - u) (u + depth) >= 0. Any weighted sum of
/// these is an ellipsoid that holds it. Weight moves to the slabs that its far end sticks out of.
double slab_radius(const Matrix& rows, const Vector& depths, const Progress& progress) {
  const int d = rows.columns;
  Vector weights(rows.rows, 1);
  double best = infinity;
  for (int round = 0; round < weighting_rounds; ++round) {
    progress.poll("proving the outer radius");
    Vector tilts(rows.rows);
    for (int i = 0; i < rows.rows; ++i) tilts[i] = weights[i] * (1 - depths[i]);
    Quadric quadric{Matrix(d, d), transposed_times(rows, tilts), dot(weights, depths)};
    add_gram(quadric.form, rows, weights);

    const Matrix along = times(rows, eigenvectors(quadric.form));
    Vector curvatures(d);
    for (int i = 0; i < rows.rows; ++i)
      for (int k = 0; k < d; ++k) curvatures[k] += weights[i] * along[i][k] * along[i][k];
    const FarEnd end(curvatures, transposed_times(along, tilts), quadric.level);
    const double radius = quadric.radius(end.curvature);
    if (!(radius < infinity)) break;
    best = std::min(best, radius);

    for (int i = 0; i < rows.rows; ++i) {
      double square = std::pow(dot(along[i], end.mean) + (depths[i] - 1) / 2, 2);
      for (int k = 0; k < d; ++k) square += along[i][k] * along[i][k] * end.variances[k];
      const double half_width = (1 + depths[i]) / 2;
      weights[i] *=
          std::pow(std::clamp(square / (half_width * half_width), 0.1, 10.0), 1 / std::sqrt(16.0 + round));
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

Extent prove_extent(const Frame& frame, const Progress& progress) {
  const int d = frame.dimension;
  Matrix rows(frame.facets(), d, frame.normals);
  for (int i = 0; i < rows.rows; ++i) scale(rows[i], 1 / frame.offsets[i]);
  if (rows.rows == d + 1) return simplex_extent(rows);
  const double radius = margin * box_radius(rows, progress);

  // Any of the slabs will do, and the nearest facets tell the most.
  std::vector<int> nearest = indices(rows.rows);
  std::ranges::stable_sort(nearest, {}, [&](int facet) { return frame.offsets[facet]; });
  nearest.resize(std::min(rows.rows, std::max(256, slabs_per_dimension * d)));
  Vector depths;
  for (const int facet : nearest) {
    progress.poll("proving the outer radius");
    Vector inward(d);
    add_scaled(inward, -1, rows[facet]);
    depths.push_back(std::min(support_of(rows, inward).within(radius), norm(inward) * radius));
  }
  return {d, std::min(radius, margin * slab_radius(select(rows, nearest), depths, progress))};
}

}  // namespace inandout::certify
