#include "host/prepare/frame.hpp"

#include <fmt/format.h>

#include "host/prepare/quantities.hpp"
#include "host/prepare/tableau.hpp"
#include "host/prepare/tolerances.hpp"
#include "inandout/error.hpp"

namespace inandout::prepare {

Frame frame_of(const Polytope& polytope, const std::vector<Limit>& limits, Vector shift, Matrix basis,
               double log_jacobian) {
  Vector sizes(shift.size());
  for (int variable = 0; variable < basis.rows; ++variable)
    sizes[variable] = std::abs(shift[variable]) + norm(basis[variable]);
  Matrix normals(static_cast<int>(limits.size()), basis.columns);
  Vector offsets(limits.size());
  for_each_row(limits.size(), basis.values.size() / 16, [&](std::size_t facet) {
    const auto [quantity, upper] = limits[facet];
    const Term itself{quantity, 1};
    const std::span<const Term> terms =
        quantity < basis.rows ? std::span(&itself, 1) : polytope.constraints[quantity - basis.rows].terms;
    Wide gap{range_of(polytope, quantity).end(upper)};
    double magnitude = 0;
    for (const auto [variable, coefficient] : terms) {
      add_scaled(normals[facet], coefficient, basis[variable]);
      gap = gap - Wide{coefficient} * Wide{shift[variable]};
      magnitude += std::abs(coefficient) * sizes[variable];
    }
    const double slack = upper ? gap.high : -gap.high;
    const double length = norm(normals[facet]);
    scale(normals[facet], (upper ? 1 : -1) / length);
    offsets[facet] = slack > tolerance::resolution * magnitude && length > 0 ? slack / length : 0;
  });
  for (std::size_t facet = 0; facet < limits.size(); ++facet)
    if (offsets[facet] == 0) refuse_as_too_thin(polytope, limits[facet]);
  return {basis.columns,           std::move(normals.values), std::move(offsets),
          std::move(basis.values), std::move(shift),          log_jacobian};
}

double least_offset(const Frame& frame) {
  return frame.offsets.empty() ? infinity : std::ranges::min(frame.offsets);
}

void rescale(Frame& frame, double length) {
  for (double& offset : frame.offsets) offset /= length;
  scale(frame.basis, length);
  frame.log_jacobian += frame.dimension * std::log(length);
}

void refuse_as_too_thin(const Polytope& polytope, Limit limit) {
  throw InputError(fmt::format(
      "double precision cannot decide the dimension: the room left by {} is lost in the rounding of its "
      "terms. If it is meant as an equality, state it as one; if not, widen it, or shift the variables "
      "towards 0",
      describe(polytope, {limit})));
}

}  // namespace inandout::prepare
