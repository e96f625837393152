#include "host/prepare/sparse_region.hpp"

#include "host/prepare/basis_search.hpp"
#include "host/prepare/inequality_form.hpp"
#include "host/prepare/memory.hpp"

namespace inandout::prepare {
namespace {

constexpr int most_iterations = 2000;
/// A tighter bound takes more swaps than it saves in iterations.
constexpr double most_speed_in_newton = 100;
constexpr double most_speed_before_search = 8;
/// Against the 1 of each axis, a smaller speed does not bear on a solution.
constexpr double least_speed = 1e-5;

double sign_of(Limit limit) { return limit.upper ? 1 : -1; }

}  // namespace

SparseMatrix sparse_matrix_of(const Rows& rows) {
  SparseMatrix matrix(static_cast<Index>(rows.count()), rows.width);
  matrix.reserve(std::ssize(rows.values));
  for (Index i = 0; i < matrix.rows(); ++i) {
    matrix.startVec(i);
    rows.for_each_entry(i, [&](int column, double value) { matrix.insertBack(i, column) = value; });
  }
  matrix.finalize();
  return matrix;
}

// Most of the spectrum is at 1, and scaling by the diagonal would spread it.
Vector SpeedSystem::solve(Vector b) const {
  Vector x = Vector::Zero(b.size());
  Vector direction = b;
  double square = b.squaredNorm();
  const double goal = accuracy * accuracy * square;
  for (int iteration = 0; iteration < most_iterations && square > goal; ++iteration) {
    ProgressScope::poll();
    const Vector image = direction + speeds_.transpose() * Vector(speeds_ * direction);
    const double length = square / direction.dot(image);
    x += length * direction;
    b -= length * image;
    const double before = std::exchange(square, b.squaredNorm());
    direction = b + square / before * direction;
  }
  return x;
}

SparseRegion::SparseRegion(Hull& hull, std::vector<Limit> limits, SeparablePotential potential,
                           double most_entries)
    : hull_(hull), limits_(std::move(limits)), potential_(std::move(potential)), most_entries_(most_entries) {
  take_coordinates(view(hull.units()).cwiseInverse());
  measure_slacks();
}

Vector SparseRegion::sizes() const {
  return Vector::NullaryExpr(gradients_.rows(), [&](Index q) {
    return std::abs(hull_.point()[q].high) + std::sqrt(gradients_.row(q).cwiseAbs2().sum());
  });
}

Vector SparseRegion::rates(const Vector& step) const {
  const Vector changes = gradients_ * step;
  return Vector::NullaryExpr(slacks.size(),
                             [&](Index i) { return sign_of(limits_[i]) * changes[limits_[i].quantity]; });
}

Vector SparseRegion::force(const Vector& weights) const {
  Vector sums = Vector::Zero(gradients_.rows());
  for (Index i = 0; i < weights.size(); ++i) sums[limits_[i].quantity] += sign_of(limits_[i]) * weights[i];
  return gradients_.transpose() * sums;
}

Vector SparseRegion::normal_lengths() const {
  return Vector::NullaryExpr(slacks.size(),
                             [&](Index i) { return gradients_.row(limits_[i].quantity).norm(); });
}

Vector SparseRegion::gradient() const {
  Vector slopes = potential_.slope;
  for (Index q = 0; q < slopes.size(); ++q)
    slopes[q] += potential_.precision[q] * (hull_.point()[q] - DoubleDouble{potential_.mean[q]}).high;
  return gradients_.transpose() * slopes;
}

void SparseRegion::move(const Vector& step) {
  hull_.move(span_of(Vector(step.cwiseProduct(lengths_))));
  measure_slacks();
}

void SparseRegion::keep_rows(std::span<const int> kept) {
  limits_ = select(limits_, kept);
  measure_slacks();
}

std::optional<SpeedSystem> SparseRegion::factor(const Vector& weights, double precision_weight) {
  const Vector stiffness = stiffness_of(weights, precision_weight);
  if (!bound_speeds(hull_.relations(), stiffness, most_speed_in_newton, most_entries_)) return std::nullopt;
  take_coordinates(stiffness);
  if (!lengths_.allFinite()) return std::nullopt;
  SparseMatrix speeds(std::ssize(hull_.tableau().rows()), dimension());
  for (Index row = 0; row < speeds.rows(); ++row) {
    speeds.startVec(row);
    const int quantity = hull_.tableau().rows()[row].basic;
    for (SparseMatrix::InnerIterator entry(gradients_, quantity); entry; ++entry)
      if (const double speed = stiffness[quantity] * entry.value(); std::abs(speed) > least_speed)
        speeds.insertBack(row, entry.col()) = speed;
  }
  speeds.finalize();
  return SpeedSystem(std::move(speeds));
}

bool SparseRegion::choose_axes(const Vector& weights) {
  const Vector stiffness = stiffness_of(weights, 1);
  if (!bound_speeds(hull_.relations(), stiffness, most_speed_before_search, most_entries_)) return false;
  lower_speeds(hull_.relations(), stiffness);
  take_coordinates(stiffness);
  return true;
}

Vector SparseRegion::stiffness_of(const Vector& weights, double precision_weight) const {
  Vector curvatures = precision_weight * potential_.precision;
  for (Index i = 0; i < weights.size(); ++i) curvatures[limits_[i].quantity] += weights[i];
  for (Index q = 0; q < curvatures.size(); ++q)
    if (hull_.ranges()[q].fixed()) curvatures[q] = infinity;
  return curvatures.cwiseSqrt();
}

void SparseRegion::take_coordinates(const Vector& stiffness) {
  // The few copies in doubles that are made on the way to a frame take about as much as the tableau.
  require_memory(bytes_for_tableau(hull_.ranges().size(), hull_.tableau().entry_count()),
                 "choosing coordinates");
  const std::vector<int> columns = hull_.coordinates();
  lengths_ = stiffness(columns).cwiseInverse();
  const Expander expander(hull_);
  gradients_.resize(stiffness.size(), lengths_.size());
  gradients_.reserve(lengths_.size() + static_cast<Index>(hull_.tableau().entry_count()));
  for (int quantity = 0; quantity < stiffness.size(); ++quantity) {
    ProgressScope::poll_at(quantity);
    gradients_.startVec(quantity);
    if (hull_.ranges()[quantity].fixed()) continue;
    expander.for_terms(quantity, [&](int column, DoubleDouble coefficient) {
      gradients_.insertBack(quantity, column) = coefficient.high * lengths_[column];
    });
  }
  gradients_.finalize();
}

void SparseRegion::measure_slacks() {
  slacks = Vector::NullaryExpr(std::ssize(limits_), [&](Index i) { return slack_of(hull_, limits_[i]); });
}

}  // namespace inandout::prepare
