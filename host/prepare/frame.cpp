#include "host/prepare/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/prepare/hybrid_matrix.hpp"
#include "host/prepare/tolerances.hpp"

namespace inandout::prepare {

double magnitude_of(const Polytope& polytope, int quantity, const Vector& sizes) {
  double sum = 0;
  for (const auto [variable, coefficient] : terms_of(polytope, quantity))
    sum += std::abs(coefficient) * sizes[variable];
  return sum;
}

TooThin::TooThin(const Polytope& polytope, Limit where)
    : Undecided(fmt::format(
          "double precision cannot decide the dimension: the room left by {} is lost in the rounding of its "
          "terms. If it is meant as an equality, state it as one; if not, widen it, or shift the variables "
          "towards 0",
          describe(polytope, {where}))),
      limit(where) {}

DoubleDouble value_at(const Polytope& polytope, int quantity, std::span<const double> x) {
  DoubleDouble value;
  for (const auto [variable, coefficient] : terms_of(polytope, quantity))
    value = value + DoubleDouble{coefficient} * DoubleDouble{x[variable]};
  return value;
}

Matrix gradients_of(const Polytope& polytope, std::span<const int> quantities, const MatrixView& basis) {
  const auto row = [&](int k) { return terms_of(polytope, quantities[k]); };
  return HybridMatrix(std::ssize(quantities), basis.rows(), row).times(basis);
}

Vector variable_sizes(std::span<const double> shift, const MatrixView& basis) {
  return view(shift).cwiseAbs() + basis.rowwise().norm();
}

Frame frame_of(const Polytope& polytope, const std::vector<Limit>& limits, std::vector<double> shift,
               const Matrix& basis, double log_jacobian) {
  const Vector sizes = variable_sizes(shift, basis);
  std::vector<int> quantities(limits.size());
  std::ranges::transform(limits, quantities.begin(), &Limit::quantity);
  Matrix normals = gradients_of(polytope, quantities, basis);
  std::vector<double> offsets(limits.size());
  for (Index facet = 0; facet < normals.rows(); ++facet) {
    ProgressScope::poll_at(facet);
    const auto [quantity, upper] = limits[facet];
    const DoubleDouble value = value_at(polytope, quantity, shift);
    const double gap = (DoubleDouble{range_of(polytope, quantity).end(upper)} - value).high;
    const double slack = upper ? gap : -gap;
    const double magnitude = magnitude_of(polytope, quantity, sizes);
    const double length = normals.row(facet).norm();
    if (!(slack > tolerance::resolution * magnitude && length > 0)) throw TooThin(polytope, limits[facet]);
    normals.row(facet) *= (upper ? 1 : -1) / length;
    offsets[facet] = slack / length;
  }
  // The normals are freed before the basis is copied, so that the copy can have their memory.
  Frame frame{static_cast<int>(basis.cols()),
              to_vector(std::exchange(normals, {})),
              std::move(offsets),
              {},
              std::move(shift),
              log_jacobian,
              nullptr};
  frame.basis = to_vector(basis);
  return frame;
}

void verify_equalities(const Polytope& polytope, const std::vector<Range>& ranges,
                       std::span<const double> shift, const MatrixView& basis) {
  const Vector sizes = variable_sizes(shift, basis);
  const std::vector<int> equalities = indices_where(
      ranges.size(), [&](int quantity) { return quantity >= basis.rows() && ranges[quantity].fixed(); });
  const Matrix gradients = gradients_of(polytope, equalities, basis);
  for (int k = 0; k < gradients.rows(); ++k)
    verify_equality(polytope, equalities[k], ranges[equalities[k]].lower, shift, sizes,
                    gradients.row(k).norm());
}

void verify_equality(const Polytope& polytope, int quantity, double bound, std::span<const double> shift,
                     const Vector& sizes, double slope) {
  const double error = (value_at(polytope, quantity, shift) - DoubleDouble{bound}).high;
  if (!(std::abs(error) + slope <=
        tolerance::feasibility * (magnitude_of(polytope, quantity, sizes) + std::abs(bound))))
    throw Undecided(fmt::format(
        "double precision cannot decide the dimension: {} is too nearly dependent on the other equalities",
        name_of(polytope, quantity)));
}

double least_offset(const Frame& frame) {
  return frame.offsets.empty() ? infinity : std::ranges::min(frame.offsets);
}

void rescale(Frame& frame, double length) {
  for (double& offset : frame.offsets) offset /= length;
  for (double& entry : frame.basis) entry *= length;
  frame.log_jacobian += frame.dimension * std::log(length);
}

}  // namespace inandout::prepare
