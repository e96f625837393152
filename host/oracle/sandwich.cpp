// The ellipsoid method with shallow cuts (Groetschel, Lovasz and Schrijver 1988): an ellipsoid around the set
// shrinks until the set holds a small copy of each of its axes.
#include "host/oracle/sandwich.hpp"

#include <algorithm>

#include "inandout/error.hpp"

namespace inandout::oracle {
namespace {

/// Far above the rounding errors of a well-conditioned set.
constexpr double margin = 1 + 1e-7;
/// A pivot that is under this share of its diagonal entry is rounding noise.
constexpr double least_pivot = 1e-13;
/// A set that is this much thinner than its first ellipsoid, in the mean, is taken to be flat.
constexpr double least_width = 1e-12;

[[noreturn]] void refuse_no_interior() { throw InputError("the intersection is empty, or has no interior"); }

double p_norm(const Vector& values, double p) {
  const double largest = values.lpNorm<Eigen::Infinity>();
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

  Vector values(const Vector& w) const { return matrix * w + offsets; }
  double size(const Vector& values) const { return is_facet() ? values[0] : p_norm(values, p); }

  /// Weights y with y . values = size(values), and y . v <= size(v) for every v.
  Vector dual(Vector values) const {
    if (is_facet()) return Vector::Ones(1);
    const double whole = size(values);
    for (double& value : values) value = std::copysign(std::pow(std::abs(value) / whole, p - 1), value);
    return values / p_norm(values, 1 / (1 - 1 / p));
  }
};

std::vector<Piece> pieces_of(const NormSet& set) {
  const auto matrix = view(set.matrix.data(), std::ssize(set.offsets), set.dimension);
  std::vector<Piece> pieces;
  int first = 0;
  for (const NormBlock& block : set.blocks) {
    const int count = block.p == NormBlock::facets ? 1 : block.rows;
    for (const int end = first + block.rows; first < end; first += count)
      pieces.push_back({matrix.middleRows(first, count), view(set.offsets).segment(first, count), block.p});
  }
  return pieces;
}

/// Each ball lies in a Euclidean one, and the sum of their inequalities is an ellipsoid: the map's unit
/// ball.
AffineMap first_ellipsoid(std::vector<Piece> pieces, int d, double radius) {
  std::erase_if(pieces, [](const Piece& piece) { return piece.is_facet(); });
  if (radius < infinity) pieces.push_back({Matrix::Identity(d, d) / radius, Vector::Zero(d), 2});
  Matrix form = Matrix::Zero(d, d);
  Vector gradient = Vector::Zero(d);
  for (Piece& piece : pieces) {
    const double shrink = std::min(1.0, std::pow(piece.matrix.rows(), 1 / piece.p - 0.5));
    piece.matrix *= shrink;
    piece.offsets *= shrink;
    form += gram(piece.matrix);
    gradient += piece.matrix.transpose() * piece.offsets;
  }
  const std::optional<Matrix> root = cholesky(form);
  if (!root || !(root->diagonal().array().square() > least_pivot * form.diagonal().array()).all())
    throw InputError(
        "neither the balls nor the polytope are bounded by themselves, as far as double precision can tell");

  AffineMap map{solve_cholesky(*root, -gradient), whitening_axes(*root),
                -root->diagonal().array().log().sum()};
  double room = static_cast<double>(pieces.size());
  for (const Piece& piece : pieces) room -= piece.values(map.shift).squaredNorm();
  if (!(room > 0)) refuse_no_interior();
  map.rescale(margin * std::sqrt(room));
  return map;
}

/// Replaces the unit ball by the least ellipsoid around its part normal . z <= -depth.
void cut(AffineMap& map, const Vector& normal, double depth) {
  if (!(depth < 1)) refuse_no_interior();
  const double d = map.dimension();
  const double along = d * (1 - depth) / (d + 1);
  const double across = d > 1 ? d * std::sqrt((1 - depth * depth) / (d * d - 1)) : 1;
  const Vector axis = map.basis * normal;
  map.shift -= (1 + d * depth) / (d + 1) * axis;
  for (Index i = 0; i < axis.size(); ++i)
    map.basis.row(i) = across * map.basis.row(i) + (along - across) * axis[i] * normal.transpose();
  map.log_determinant += std::log(along) + (d - 1) * std::log(across);
}

/// Cuts by the piece that the point is furthest outside of, and returns whether there is one.
bool cut_off(const std::vector<Piece>& pieces, const Vector& point, AffineMap& map) {
  const Piece* worst = nullptr;
  double worst_size = 1;
  for (const Piece& piece : pieces)
    if (const double size = piece.size(piece.values(point)); size > worst_size) {
      worst = &piece;
      worst_size = size;
    }
  if (worst == nullptr) return false;
  const Vector dual = worst->dual(worst->values(point));
  const Vector normal = map.basis.transpose() * (worst->matrix.transpose() * dual);
  cut(map, normal / normal.norm(), (dual.dot(worst->values(map.shift)) - 1) / normal.norm());
  return true;
}

double largest_singular_value(const Matrix& a) {
  return a.rows() == 1 ? a.norm() : std::sqrt(Spectrum(gram(a)).values.maxCoeff());
}

/// The radius of a ball about the map's origin that the triangle inequality keeps inside every piece.
double clearance(const std::vector<Piece>& pieces, const AffineMap& map) {
  double radius = infinity;
  for (const Piece& piece : pieces) {
    const double growth =
        piece.is_facet() ? 1 : std::max(1.0, std::pow(piece.matrix.rows(), 1 / piece.p - 0.5));
    radius = std::min(radius, (1 - piece.size(piece.values(map.shift))) /
                                  (growth * largest_singular_value(product(piece.matrix, map.basis))));
  }
  return radius;
}

}  // namespace

Sandwich find_sandwich(const NormSet& set, double radius, const Progress& progress) {
  const int d = set.dimension;
  const std::vector<Piece> pieces = pieces_of(set);
  AffineMap map = first_ellipsoid(pieces, d, radius);
  // Every cut takes a fixed share of the volume, so this ends the loop.
  const double least_log_volume = map.log_determinant + d * std::log(least_width);
  const double probe = 0.5 / d;
  for (int k = 0, passed = 0; passed < 2 * d; k = (k + 1) % (2 * d)) {
    progress.poll("finding an inner ball");
    const Vector point = map.shift + (k < d ? probe : -probe) * map.basis.col(k % d);
    passed = cut_off(pieces, point, map) ? 0 : passed + 1;
    if (!(map.log_determinant > least_log_volume)) refuse_no_interior();
  }
  // A set that is flat within rounding passes the probes once they no longer move the point.
  const double inner = clearance(pieces, map);
  if (!(inner > 0)) refuse_no_interior();
  const double unit = std::max(inner, probe / std::sqrt(d)) / margin;
  map.rescale(unit);
  return {map, 1 / unit};
}

}  // namespace inandout::oracle
