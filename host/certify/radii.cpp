#include "host/certify/radii.hpp"

#include <algorithm>

#include "host/prepare/factorisations.hpp"
#include "inandout/error.hpp"

namespace inandout::certify {
namespace {

using namespace prepare;

/// Far above the rounding errors of the sums that a bound comes from.
constexpr double margin = 1 + 1e-9;
constexpr int most_support_rounds = 40;
/// A support is left once its bound is within this factor of a point that the body holds.
constexpr double support_accuracy = 1.002;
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
  const double rough_radius = 4.0 * rows.cols();
  Vector slacks = Vector::Ones(rows.rows());
  Support best;
  double reached = 0;
  for (int round = 0; round < most_support_rounds && best.within(rough_radius) > support_accuracy * reached;
       ++round) {
    const Vector weights = slacks.array().square().inverse();
    const std::optional<Matrix> root = cholesky(gram(rows, weights));
    if (!root) break;
    const Vector step = solve_cholesky(*root, direction);
    const Vector rates = rows * step;
    const Vector multipliers = weights.cwiseProduct(rates).cwiseMax(0);
    const Support support{multipliers.sum(), (rows.transpose() * multipliers - direction).norm()};
    if (support.within(rough_radius) < best.within(rough_radius)) best = support;
    const double fastest = rates.cwiseQuotient(slacks).maxCoeff();
    if (!(fastest > 0)) break;
    // Steps of two thirds of the way converge even where the body is degenerate (Tsuchiya and Muramatsu
    // 1995).
    const double length = 2.0 / 3 / fastest;
    slacks -= length * rates;
    reached += length * direction.dot(step);
  }
  return best;
}

/// The distance to the furthest corner of the bounding box.
double box_radius(const Matrix& rows, const Progress& progress) {
  Vector heights = Vector::Zero(rows.cols());
  Vector slacks = Vector::Zero(rows.cols());
  for (int j = 0; j < rows.cols(); ++j)
    for (const double sign : {1, -1}) {
      progress.poll("proving the outer radius");
      const Support support = support_of(rows, sign * Vector::Unit(rows.cols(), j));
      heights[j] = std::max(heights[j], support.height);
      slacks[j] = std::max(slacks[j], support.slack);
    }
  if (!(heights.norm() < infinity && slacks.norm() < 0.5))
    throw NotConverged("no outer radius could be proved for the rounded body");
  return heights.norm() / (1 - slacks.norm());
}

/// For any curvature c that leaves form - c I positive definite, the quadric z' form z <= tilt . z + level
/// has c |z|^2 <= level + tilt' (form - c I)^-1 tilt / 4.
double quadric_radius(Matrix form, const Vector& tilt, double level, double curvature) {
  form.diagonal().array() -= curvature;
  const std::optional<Matrix> root = cholesky(std::move(form));
  if (!(curvature > 0) || !root) return infinity;
  return std::sqrt((level + solve_triangle(*root, tilt).squaredNorm() / 4) / curvature);
}

/// Along the quadric's own axes, a good curvature for its bound, and a soft estimate of where it reaches
/// furthest: the mean and variances of a cloud of points.
struct FarEnd {
  double curvature = 0;
  Vector mean, variances;

  FarEnd(const Eigen::ArrayXd& curvatures, const Eigen::ArrayXd& tilt, double level) {
    const double least = curvatures.minCoeff();
    double squared_radius = infinity;
    for (double gap = 0.9; gap > 1e-6; gap *= 0.8) {
      const double tried = least * (1 - gap);
      const double sum = level + (tilt.square() / (curvatures - tried)).sum() / 4;
      if (sum / tried >= squared_radius) break;
      squared_radius = sum / tried;
      curvature = tried;
    }
    const double soft = std::min(curvature, 0.9 * least);
    mean = tilt / (2 * (curvatures - soft));
    variances = (least / (curvatures - soft)).square();
    variances *= std::max(squared_radius - mean.squaredNorm(), 0.0) / variances.sum();
  }
};

/// The body lies in the slabs -depth <= u = row . z <= 1, where (1 - u) (u + depth) >= 0. Any weighted sum of
/// these is an ellipsoid that holds it. Weight moves to the slabs that its far end sticks out of.
double slab_radius(const Matrix& rows, const Vector& depths, const Progress& progress) {
  Vector weights = Vector::Ones(rows.rows());
  double best = infinity;
  for (int round = 0; round < weighting_rounds; ++round) {
    progress.poll("proving the outer radius");
    const Matrix form = gram(rows, weights);
    const Vector tilt = rows.transpose() * (weights - weights.cwiseProduct(depths));
    const Spectrum axes(form);
    const FarEnd end(axes.values, axes.vectors * tilt, weights.dot(depths));
    const double radius = quadric_radius(form, tilt, weights.dot(depths), end.curvature);
    if (!(radius < infinity)) break;
    best = std::min(best, radius);

    const Matrix along = product(rows, axes.vectors.transpose());
    for (Index i = 0; i < rows.rows(); ++i) {
      const double square = std::pow(along.row(i).dot(end.mean) + (depths[i] - 1) / 2, 2) +
                            along.row(i).cwiseAbs2().dot(end.variances);
      const double half_width = (1 + depths[i]) / 2;
      weights[i] *=
          std::pow(std::clamp(square / (half_width * half_width), 0.1, 10.0), 1 / std::sqrt(16.0 + round));
    }
    weights /= weights.maxCoeff();
  }
  return best;
}

/// Vertex k of a simplex is where all facets but k meet, so its radius and second moment are known exactly.
Extent simplex_extent(const Matrix& rows) {
  const int d = static_cast<int>(rows.cols());
  // The slacks at vertex k are a multiple of unit vector k, so (vertex, 1) is a multiple of a column of the
  // inverse of (-rows, 1).
  Matrix lifted(d + 1, d + 1);
  lifted << -rows, Vector::Ones(d + 1);
  const Matrix inverse = Elimination(lifted).inverse();
  const Matrix vertices = inverse.topRows(d).array().rowwise() / inverse.row(d).array();
  if (!vertices.allFinite()) throw NotConverged("no outer radius could be proved for the rounded body");
  const double moment = (vertices.squaredNorm() + vertices.rowwise().sum().squaredNorm()) / (d + 1) / (d + 2);
  return {d, margin * vertices.colwise().norm().maxCoeff(), margin * std::sqrt(moment)};
}

}  // namespace

Extent prove_extent(const Frame& frame, const Progress& progress) {
  const int d = frame.dimension;
  const Matrix rows = normals_of(frame).array().colwise() / view(frame.offsets).array();
  if (frame.facets() == d + 1) return simplex_extent(rows);
  const double radius = margin * box_radius(rows, progress);

  // Any of the slabs will do, and the nearest facets tell the most.
  std::vector<int> nearest = indices(frame.facets());
  std::ranges::stable_sort(nearest, {}, [&](int facet) { return frame.offsets[facet]; });
  nearest.resize(std::min(frame.facets(), std::max(256, slabs_per_dimension * d)));
  std::vector<double> depths;
  for (const int facet : nearest) {
    progress.poll("proving the outer radius");
    const Vector inward = -rows.row(facet);
    depths.push_back(std::min(support_of(rows, inward).within(radius), inward.norm() * radius));
  }
  return {d, std::min(radius, margin * slab_radius(rows(nearest, all), view(depths), progress))};
}

}  // namespace inandout::certify
