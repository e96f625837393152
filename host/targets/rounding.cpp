#include "host/targets/rounding.hpp"

#include <fmt/format.h>

#include "host/prepare/centre.hpp"
#include "host/prepare/ellipsoid.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/preparation.hpp"
#include "host/prepare/sparse_frame.hpp"

namespace inandout::targets {
namespace {

using namespace prepare;

/// A precision whose other entries are under this is diagonal but for rounding.
constexpr double negligible_precision = 1e-12;
/// A variable that shrinks by more than this would show the rounding errors of the body's own map.
constexpr double most_shrinking = 1e-4;

constexpr const char* lost_mode =
    "the target's mode in the body was not found: their scales differ beyond double precision";

InputError too_close(const Prepared& body, const TooThin& fault) {
  return InputError(fmt::format("the target lies too close to {} for double precision to resolve it",
                                describe(body.polytope, {fault.limit})));
}

/// The region's axes, turned to those of the precision unless they are so already.
Matrix principal_axes(const Region& region) {
  for (Index i = 1; i < region.precision.rows(); ++i)
    if (!region.precision.row(i).head(i).isZero(negligible_precision))
      return region.axes.times(Spectrum(region.precision).vectors.transpose());
  return region.axes.to_dense();
}

Frame fit_frame(const Prepared& body, const Frame& start, const Potential& put_potential,
                const Progress& progress) {
  Region region(HybridMatrix(normals_of(start)), view(start.offsets));
  put_potential(region, start);
  if (!find_centre(region, progress)) throw NotConverged(lost_mode);
  fit_ellipsoid(region, progress);

  const HybridMatrix basis(basis_of(start));
  Frame frame = frame_of(body.polytope, body.limits, to_vector(view(start.shift) + basis * region.origin),
                         basis.times(principal_axes(region)), start.log_jacobian + region.log_determinant);
  rescale(frame, std::min(1.0, least_offset(frame)));
  return frame;
}

Eigen::ArrayXd sizes_in(const Frame& frame) { return variable_sizes(frame.shift, basis_of(frame)); }

}  // namespace

void require_numbers(const std::vector<double>& values, std::size_t count, std::string_view name) {
  if (values.size() != count)
    throw InputError(
        fmt::format("the {} has {} entries, but the body's variables need {}", name, values.size(), count));
  for (std::size_t k = 0; k < count; ++k)
    if (!std::isfinite(values[k]))
      throw InputError(fmt::format("entry {} of the {} is {}", k + 1, name, values[k]));
}

Frame frame_for(const Prepared& body, const Potential& put_potential, const Progress& progress) {
  try {
    Frame frame = fit_frame(body, body.frame, put_potential, progress);
    if (!(sizes_in(frame) < most_shrinking * sizes_in(body.frame)).any()) return frame;
    return fit_frame(body, anchor_at(body, frame, progress), put_potential, progress);
  } catch (const TooThin& fault) {
    throw too_close(body, fault);
  }
}

Frame frame_for(const Prepared& body, const SparsePotential& put_potential, const Progress& progress) {
  SeparablePotential potential(quantity_count(body.polytope));
  put_potential(potential);
  Hull hull = hull_of(body, progress);
  try {
    SparseRegion region(hull, body.limits, std::move(potential), infinity);
    if (!centre_and_choose_axes(region, progress)) throw NotConverged(lost_mode);
    return sparse_frame_of(body.polytope, hull, region);
  } catch (const TooThin& fault) {
    throw too_close(body, fault);
  }
}

}  // namespace inandout::targets
