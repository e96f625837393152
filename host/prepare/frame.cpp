#include "host/prepare/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/common/progress.hpp"
#include "host/prepare/rows.hpp"
#include "host/prepare/tolerances.hpp"

namespace inandout::prepare {
namespace {

template <class Visit>
void for_terms(const Polytope& polytope, int quantity, const Visit& visit) {
  const std::ptrdiff_t row = quantity - std::ssize(polytope.variables);
  if (row < 0) return visit(quantity, 1.0);
  for (const Term& term : polytope.constraints[row].terms) visit(term.variable, term.coefficient);
}

double magnitude_of(const Polytope& polytope, int quantity, const Vector& sizes) {
  double magnitude = 0;
  for_terms(polytope, quantity,
            [&](int variable, double coefficient) { magnitude += std::abs(coefficient) * sizes[variable]; });
  return magnitude;
}

}  // namespace

TooThin::TooThin(const Polytope& polytope, Limit where)
    : Undecided(fmt::format(
          "double precision cannot decide the dimension: the room left by {} is lost in the rounding of its "
          "terms. If it is meant as an equality, state it as one; if not, widen it, or shift the variables "
          "towards 0",
          describe(polytope, {where}))),
      limit(where) {}

Wide value_at(const Polytope& polytope, int quantity, const Vector& x) {
  Wide value;
  for_terms(polytope, quantity,
            [&](int variable, double coefficient) { value = value + Wide{coefficient} * Wide{x[variable]}; });
  return value;
}

Matrix gradients_of(const Polytope& polytope, std::span<const int> quantities, const Matrix& basis) {
  Rows rows(basis.rows);
  for (const int quantity : quantities) {
    const int row = quantity - basis.rows;
    row < 0 ? rows.append({{Term{quantity, 1}}}) : rows.append(polytope.constraints[row].terms);
  }
  return rows.times(basis);
}

Vector variable_sizes(const Vector& shift, const Matrix& basis) {
  Vector sizes(shift.size());
  for (int variable = 0; variable < basis.rows; ++variable)
    sizes[variable] = std::abs(shift[variable]) + norm(basis[variable]);
  return sizes;
}

Frame frame_of(const Polytope& polytope, const std::vector<Limit>& limits, Vector shift, Matrix basis,
               double log_jacobian) {
  const Vector sizes = variable_sizes(shift, basis);
  std::vector<int> quantities(limits.size());
  std::ranges::transform(limits, quantities.begin(), &Limit::quantity);
  Matrix normals = gradients_of(polytope, quantities, basis);
  Vector offsets(limits.size());
  for (std::size_t facet = 0; facet < limits.size(); ++facet) {
    ProgressScope::poll_at(facet);
    const auto [quantity, upper] = limits[facet];
    const Wide value = value_at(polytope, quantity, shift);
    const double gap = (Wide{range_of(polytope, quantity).end(upper)} - value).high;
    const double slack = upper ? gap : -gap;
    const double magnitude = magnitude_of(polytope, quantity, sizes);
    const double length = norm(normals[facet]);
    if (!(slack > tolerance::resolution * magnitude && length > 0)) throw TooThin(polytope, limits[facet]);
    scale(normals[facet], (upper ? 1 : -1) / length);
    offsets[facet] = slack / length;
  }
  return {basis.columns,
          std::move(normals.values),
          std::move(offsets),
          std::move(basis.values),
          std::move(shift),
          log_jacobian,
          nullptr};
}

void verify_equalities(const Polytope& polytope, const std::vector<Range>& ranges, const Vector& shift,
                       const Matrix& basis) {
  const Vector sizes = variable_sizes(shift, basis);
  std::vector<int> equalities = indices(ranges.size());
  std::erase_if(equalities, [&](int quantity) { return quantity < basis.rows || !ranges[quantity].fixed(); });
  const Matrix gradients = gradients_of(polytope, equalities, basis);
  for (int k = 0; k < gradients.rows; ++k) {
    const int quantity = equalities[k];
    const double bound = ranges[quantity].lower;
    const double error = (value_at(polytope, quantity, shift) - Wide{bound}).high;
    if (!(std::abs(error) + norm(gradients[k]) <=
          tolerance::feasibility * (magnitude_of(polytope, quantity, sizes) + std::abs(bound))))
      throw Undecided(fmt::format(
          "double precision cannot decide the dimension: {} is too nearly dependent on the other equalities",
          name_of(polytope, quantity)));
  }
}

double least_offset(const Frame& frame) {
  return frame.offsets.empty() ? infinity : std::ranges::min(frame.offsets);
}

void rescale(Frame& frame, double length) {
  for (double& offset : frame.offsets) offset /= length;
  scale(frame.basis, length);
  frame.log_jacobian += frame.dimension * std::log(length);
}

}  // namespace inandout::prepare
