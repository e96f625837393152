#include "host/targets/exponential/exponential.hpp"

#include <fmt/format.h>

#include "host/prepare/preparation.hpp"
#include "host/targets/rounding.hpp"

namespace inandout::targets {
namespace {

using namespace prepare;

/// The integral is finite exactly if the sets on which the density exceeds a level are bounded.
void require_finite_integral(const Prepared& body, const std::vector<double>& slope,
                             const Progress& progress) {
  Polytope level_set = body.polytope;
  level_set.add_inequality(slope, 0);
  if (const auto endless = find_endless_variable(level_set, progress))
    throw InputError(
        fmt::format("the body is unbounded and the exponential has no finite integral on it: {} while the "
                    "density does not fall",
                    *endless));
}

}  // namespace

// An unbounded oracle is an epigraph, and was rounded for exp(-height).
bool Descriptor<Exponential>::suits_oracle(const Prepared& body, const Exponential& target) {
  std::vector<double> height(body.frame.variables());
  height.back() = 1;
  return body.status == Status::unbounded && target.slope == height;
}

ShapedTarget Descriptor<Exponential>::shape(const Prepared& body, const Exponential& target,
                                            const Progress& progress) {
  require_numbers(target.slope, body.frame.variables(), "slope");
  const bool rounded = body.frame.oracle || body.status == Status::point;
  if (!rounded && body.status == Status::unbounded) require_finite_integral(body, target.slope, progress);
  const auto slope_in = [&](const Frame& frame) -> Matrix {
    if (frame.is_sparse()) return view(target.slope).transpose() * sparse_matrix_of(frame.basis_rows());
    return product(view(target.slope).transpose(), basis_of(frame));
  };
  const auto put_slope = [&](Region& region, const Frame& frame) {
    region.slope = slope_in(frame).transpose();
  };
  const auto put_sparse_slope = [&](SeparablePotential& potential) {
    potential.slope.head(body.frame.variables()) = view(target.slope);
  };
  ShapedTarget shaped = flat_target(rounded                  ? body.frame
                                    : body.frame.is_sparse() ? frame_for(body, put_sparse_slope, progress)
                                                             : frame_for(body, put_slope, progress));
  shaped.slope = to_vector(slope_in(shaped.frame));
  shaped.log_density = -view(target.slope).dot(view(shaped.frame.shift));
  return shaped;
}

}  // namespace inandout::targets
