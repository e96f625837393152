// The ellipsoid method with shallow cuts (Groetschel, Lovasz and Schrijver 1988): an ellipsoid around the set
// shrinks until the set holds a small copy of each of its axes.
#include "host/oracle/sandwich.hpp"

#include <algorithm>
#include <cmath>

#include "inandout/error.hpp"

namespace inandout::oracle {
namespace {

using namespace prepare;

/// Far above the rounding errors of a well-conditioned set.
constexpr double margin = 1 + 1e-7;

[[noreturn]] void refuse_no_interior() { throw InputError("the intersection is empty, or has no interior"); }

double p_norm(std::span<const double> values, double p) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  if (largest == 0 || p == infinity) return largest;
  double sum = 0;
  for (const double value : values) sum += std::pow(std::abs(value) / largest, p);
  return largest * std::pow(sum, 1 / p);
}

/// |offsets + matrix w|_p <= 1, or one facet offsets + matrix w <= 1.
struct Piece {
  Matrix matrix;
  Vector offsets;
  double p;

  bool is_facet() const { return p == NormBlock::facets; }

  Vector values(const Vector& w) const {
    Vector result = times(matrix, w);
    add_scaled(result, 1, offsets);
    return result;
  }
  double size(const Vector& values) const { return is_facet() ? values[0] : p_norm(values, p); }

  /// Weights y with y . values = size(values), and y . v <= size(v) for every v.
  Vector dual(Vector values) const {
    if (is_facet()) return {1};
    const double whole = size(values);
    for (double& value : values) value = std::copysign(std::pow(std::abs(value) / whole, p - 1), value);
    scale(values, 1 / p_norm(values, 1 / (1 - 1 / p)));
    return values;
  }
};

std::vector<Piece> pieces_of(const NormSet& set) {
  const Matrix all(static_cast<int>(set.offsets.size()), set.dimension, set.matrix);
  const std::vector<int> rows = indices(all.rows);
  std::vector<Piece> pieces;
  int first = 0;
  for (const NormBlock& block : set.blocks) {
    const int count = block.p == NormBlock::facets ? 1 : block.rows;
    for (const int end = first + block.rows; first < end; first += count) {
      const auto chosen = std::span(rows).subspan(first, count);
      pieces.push_back({select(all, chosen), select(set.offsets, chosen), block.p});
    }
  }
  return pieces;
}

/// Each ball lies in a Euclidean one, and the sum of their inequalities is an ellipsoid: the chart's unit
/// ball.
Chart first_ellipsoid(std::vector<Piece> pieces, int d, double radius) {
  std::erase_if(pieces, [](const Piece& piece) { return piece.is_facet(); });
  if (radius < infinity) pieces.push_back({Chart::of_ball(Vector(d), 1 / radius).basis, Vector(d), 2});
  Matrix root(d, d);
  Vector pull(d);
  for (Piece& piece : pieces) {
    const double shrink = std::min(1.0, std::pow(piece.matrix.rows, 1 / piece.p - 0.5));
    scale(piece.matrix.values, shrink);
    scale(piece.offsets, shrink);
    add_gram(root, piece.matrix, Vector(piece.matrix.rows, 1));
    add_scaled(pull, -1, transposed_times(piece.matrix, piece.offsets));
  }
  const Matrix form = root;
  bool definite = factor_cholesky(root);
  for (int j = 0; j < d; ++j) definite = definite && root[j][j] * root[j][j] > 1e-13 * form[j][j];
  if (!definite)
    throw InputError(
        "neither the balls nor the polytope are bounded by themselves, as far as double precision can tell");

  invert_triangle(root);
  Chart chart{transposed_times(root, times(root, pull)), times_transposed(Matrix::identity(d), root, d)};
  for (int j = 0; j < d; ++j) chart.log_determinant += std::log(root[j][j]);
  double room = static_cast<double>(pieces.size());
  for (const Piece& piece : pieces) room -= std::pow(norm(piece.values(chart.shift)), 2);
  if (!(room > 0)) refuse_no_interior();
  chart.rescale(margin * std::sqrt(room));
  return chart;
}

/// Replaces the unit ball by the least ellipsoid around its part normal . z <= -depth.
void cut(Chart& chart, const Vector& normal, double depth) {
  if (!(depth < 1)) refuse_no_interior();
  const double d = chart.dimension();
  const double along = d * (1 - depth) / (d + 1);
  const double across = d > 1 ? d * std::sqrt((1 - depth * depth) / (d * d - 1)) : 1;
  const Vector axis = times(chart.basis, normal);
  add_scaled(chart.shift, -(1 + d * depth) / (d + 1), axis);
  for (int i = 0; i < chart.basis.rows; ++i) {
    scale(chart.basis[i], across);
    add_scaled(chart.basis[i], (along - across) * axis[i], normal);
  }
  chart.log_determinant += std::log(along) + (d - 1) * std::log(across);
}

/// Cuts by the piece that the point is furthest outside of, and returns whether there is one.
bool cut_off(const std::vector<Piece>& pieces, const Vector& point, Chart& chart) {
  const Piece* worst = nullptr;
  double worst_size = 1;
  for (const Piece& piece : pieces)
    if (const double size = piece.size(piece.values(point)); size > worst_size) {
      worst = &piece;
      worst_size = size;
    }
  if (worst == nullptr) return false;
  const Vector dual = worst->dual(worst->values(point));
  Vector normal = transposed_times(chart.basis, transposed_times(worst->matrix, dual));
  const double length = norm(normal);
  scale(normal, 1 / length);
  cut(chart, normal, (dot(dual, worst->values(chart.shift)) - 1) / length);
  return true;
}

double largest_singular_value(const Matrix& a) {
  if (a.rows == 1) return norm(a.values);
  Matrix gram(a.columns, a.columns);
  add_gram(gram, a, Vector(a.rows, 1));
  // The eigenvalues rise.
  const Matrix axes = eigenvectors(gram);
  Vector top(a.columns);
  for (int j = 0; j < a.columns; ++j) top[j] = axes[j].back();
  return norm(times(a, top));
}

/// The radius of a ball about the chart's origin that the triangle inequality keeps inside every piece.
double clearance(const std::vector<Piece>& pieces, const Chart& chart) {
  double radius = infinity;
  for (const Piece& piece : pieces) {
    const double growth =
        piece.is_facet() ? 1 : std::max(1.0, std::pow(piece.matrix.rows, 1 / piece.p - 0.5));
    radius = std::min(radius, (1 - piece.size(piece.values(chart.shift))) /
                                  (growth * largest_singular_value(times(piece.matrix, chart.basis))));
  }
  return radius;
}

}  // namespace

Sandwich find_sandwich(const NormSet& set, double radius, const Progress& progress) {
  const int d = set.dimension;
  const std::vector<Piece> pieces = pieces_of(set);
  Chart chart = first_ellipsoid(pieces, d, radius);
  // Every cut takes a fixed share of the volume, so this ends the loop.
  const double least_log_volume = chart.log_determinant + d * std::log(1e-12);
  const double probe = 0.5 / d;
  for (int k = 0, passed = 0; passed < 2 * d; k = (k + 1) % (2 * d)) {
    progress.poll("finding an inner ball");
    Vector point = chart.shift;
    for (int i = 0; i < d; ++i) point[i] += (k < d ? probe : -probe) * chart.basis[i][k % d];
    passed = cut_off(pieces, point, chart) ? 0 : passed + 1;
    if (!(chart.log_determinant > least_log_volume)) refuse_no_interior();
  }
  // A set that is flat within rounding passes the probes once they no longer move the point.
  const double inner = clearance(pieces, chart);
  if (!(inner > 0)) refuse_no_interior();
  const double unit = std::max(inner, probe / std::sqrt(d)) / margin;
  chart.rescale(unit);
  return {chart, 1 / unit};
}

}  // namespace inandout::oracle
