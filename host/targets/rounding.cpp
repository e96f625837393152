#include "host/targets/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/prepare/centre.hpp"
#include "host/prepare/ellipsoid.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/preparation.hpp"

namespace inandout::targets {
namespace {

using namespace prepare;

/// The region's axes, turned to those of the precision unless they are so already.
Matrix principal_axes(const Region& region) {
  for (int i = 0; i < region.precision.rows; ++i)
    for (int j = 0; j < i; ++j)
      if (std::abs(region.precision[i][j]) > 1e-12) return region.axes.times(eigenvectors(region.precision));
  return region.axes.dense();
}

Frame fit_frame(const Prepared& body, const Frame& start, const Potential& put_potential,
                const Progress& progress) {
  Region region(Rows(Matrix(start.facets(), start.dimension, start.normals)), start.offsets);
  put_potential(region, start);
  if (!find_centre(region, progress))
    throw NotConverged(
        "the target's mode in the body was not found: their scales differ beyond double precision");
  fit_ellipsoid(region, progress);

  const Rows basis(basis_of(start));
  Vector shift = start.shift;
  add_scaled(shift, 1, basis.times(region.origin));
  Frame frame = frame_of(body.polytope, body.limits, std::move(shift), basis.times(principal_axes(region)),
                         start.log_jacobian + region.log_determinant);
  rescale(frame, std::min(1.0, least_offset(frame)));
  return frame;
}

/// Whether a variable is so much smaller under the target that the rounding errors of the body's own map
/// would show in it.
bool has_shrunk(const Frame& before, const Frame& after) {
  const Vector old_sizes = variable_sizes(before.shift, basis_of(before));
  const Vector new_sizes = variable_sizes(after.shift, basis_of(after));
  return std::ranges::any_of(indices(old_sizes.size()),
                             [&](int j) { return new_sizes[j] < 1e-4 * old_sizes[j]; });
}

}  // namespace

void require_numbers(const Vector& values, std::size_t count, std::string_view name) {
  if (values.size() != count)
    throw InputError(
        fmt::format("the {} has {} entries, but the body's variables need {}", name, values.size(), count));
  for (std::size_t k = 0; k < count; ++k)
    if (!std::isfinite(values[k]))
      throw InputError(fmt::format("entry {} of the {} is {}", k + 1, name, values[k]));
}

Matrix basis_of(const Frame& frame) { return {frame.variables(), frame.dimension, frame.basis}; }

Frame frame_for(const Prepared& body, const Potential& put_potential, const Progress& progress) {
  try {
    Frame frame = fit_frame(body, body.frame, put_potential, progress);
    if (!has_shrunk(body.frame, frame)) return frame;
    return fit_frame(body, anchor_at(body, frame, progress), put_potential, progress);
  } catch (const TooThin& fault) {
    throw InputError(fmt::format("the target lies too close to {} for double precision to resolve it",
                                 describe(body.polytope, {fault.limit})));
  }
}

}  // namespace inandout::targets
