#include "host/prepare/frame.hpp"

#include <fmt/format.h>

#include "host/prepare/tableau.hpp"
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
    : InputError(fmt::format(
          "double precision cannot decide the dimension: the room left by {} is lost in the rounding of its "
          "terms. If it is meant as an equality, state it as one; if not, widen it, or shift the variables "
          "towards 0",
          describe(polytope, {where}))),
      limit(where) {}

Wide trace_quantity(const Polytope& polytope, int quantity, const Vector& shift, const Matrix& basis,
                    std::span<double> rates) {
  Wide value;
  for_terms(polytope, quantity, [&](int variable, double coefficient) {
    add_scaled(rates, coefficient, basis[variable]);
    value = value + Wide{coefficient} * Wide{shift[variable]};
  });
  return value;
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
  Matrix normals(static_cast<int>(limits.size()), basis.columns);
  Vector offsets(limits.size());
  for_each_row(limits.size(), basis.values.size() / 16, [&](std::size_t facet) {
    const auto [quantity, upper] = limits[facet];
    const Wide value = trace_quantity(polytope, quantity, shift, basis, normals[facet]);
    const double gap = (Wide{range_of(polytope, quantity).end(upper)} - value).high;
    const double slack = upper ? gap : -gap;
    const double magnitude = magnitude_of(polytope, quantity, sizes);
    const double length = norm(normals[facet]);
    scale(normals[facet], (upper ? 1 : -1) / length);
    offsets[facet] = slack > tolerance::resolution * magnitude && length > 0 ? slack / length : 0;
  });
  for (std::size_t facet = 0; facet < limits.size(); ++facet)
    if (offsets[facet] == 0) throw TooThin(polytope, limits[facet]);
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
  for (int quantity = basis.rows; quantity < std::ssize(ranges); ++quantity) {
    if (!ranges[quantity].fixed()) continue;
    const double bound = ranges[quantity].lower;
    Vector rates(basis.columns);
    const double error = (trace_quantity(polytope, quantity, shift, basis, rates) - Wide{bound}).high;
    if (!(std::abs(error) + norm(rates) <=
          tolerance::feasibility * (magnitude_of(polytope, quantity, sizes) + std::abs(bound))))
      throw InputError(fmt::format(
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
