#pragma once

#include <Eigen/SparseCore>
#include <optional>

#include "host/prepare/hull.hpp"
#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

using SparseMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

SparseMatrix sparse_matrix_of(const Rows& rows);

/// The sum over all quantities q of slope q + precision (q - mean)^2 / 2.
struct SeparablePotential {
  explicit SeparablePotential(Index quantities)
      : slope(Vector::Zero(quantities)), precision(slope), mean(slope) {}

  Vector slope, precision, mean;
};

/// Solves (I + speeds' speeds) x = b by conjugate gradients.
class SpeedSystem {
 public:
  explicit SpeedSystem(SparseMatrix speeds) : speeds_(std::move(speeds)) {}

  /// `solve` leaves a residual of at most this share of b.
  static constexpr double accuracy = 0.01;

  Vector solve(Vector b) const;

 private:
  SparseMatrix speeds_;
};

/// What `Region` is to a dense body: some limits of a hull, about its point, and a potential. The coordinates
/// are the tableau's columns, each in its own length, so nothing fills in. Where `Region` has a Cholesky
/// factor, this has a basis in which no speed is large, and so conjugate gradients converge quickly (Schork
/// and Gondzio 2020).
class SparseRegion {
 public:
  /// `factor` gives up once the tableau has more than `most_entries`.
  SparseRegion(Hull& hull, std::vector<Limit> limits, SeparablePotential potential, double most_entries);

  const std::vector<Limit>& limits() const { return limits_; }
  Index dimension() const { return gradients_.cols(); }
  /// Of every quantity, in the coordinates.
  const SparseMatrix& gradients() const { return gradients_; }
  /// Of every quantity, over the unit ball of the coordinates.
  Vector sizes() const;

  /// How fast each limit's slack falls along a step, and the transpose of that map.
  Vector rates(const Vector& step) const;
  Vector force(const Vector& weights) const;
  Vector normal_lengths() const;
  /// Of the potential.
  Vector gradient() const;

  void move(const Vector& step);
  void keep_rows(std::span<const int> kept);
  /// Changes to coordinates that suit the Hessian with these weights on the limits, and returns its system.
  std::optional<SpeedSystem> factor(const Vector& weights, double precision_weight);
  /// Changes to the best coordinates for a walk along them that a longer search finds. False if it gave up.
  bool choose_axes(const Vector& weights);

  Vector slacks;

 private:
  Vector stiffness_of(const Vector& weights, double precision_weight) const;
  void take_coordinates(const Vector& stiffness);
  void measure_slacks();

  Hull& hull_;
  std::vector<Limit> limits_;
  SeparablePotential potential_;
  double most_entries_;
  Vector lengths_;  ///< of each coordinate, in the units of its quantity
  SparseMatrix gradients_;
};

}  // namespace inandout::prepare
