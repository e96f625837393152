#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/common/progress.hpp"
#include "host/prepare/centre.hpp"
#include "host/prepare/ellipsoid.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/preparation.hpp"
#include "host/prepare/quantities.hpp"
#include "host/prepare/span.hpp"

namespace inandout {
namespace prepare {
namespace {

void require_numbers(const Vector& values, std::size_t count, std::string_view name) {
  if (values.size() != count)
    throw InputError(
        fmt::format("the {} has {} entries, but the body's variables need {}", name, values.size(), count));
  for (std::size_t k = 0; k < count; ++k)
    if (!std::isfinite(values[k]))
      throw InputError(fmt::format("entry {} of the {} is {}", k + 1, name, values[k]));
}

Matrix basis_of(const Frame& frame) { return {frame.variables(), frame.dimension, frame.basis}; }

/// Measures distances from a Gaussian's mean in its standard deviations.
class Standardiser {
 public:
  Standardiser(const Gaussian& gaussian, int n) : mean_(gaussian.mean), sigma_(gaussian.sigma) {
    if (mean_.empty()) mean_.resize(n);
    require_numbers(mean_, n, "mean");
    if (gaussian.covariance.empty()) {
      if (!(sigma_ > 0 && std::isfinite(sigma_)))
        throw InputError(fmt::format("sigma is {}, but must be positive and finite", sigma_));
      return;
    }
    require_numbers(gaussian.covariance, static_cast<std::size_t>(n) * n, "covariance");
    root_ = Matrix(n, n, gaussian.covariance);
    for (int i = 0; i < n; ++i) {
      ProgressScope::poll_at(i);
      for (int j = 0; j < i; ++j) {
        if (std::abs(root_[i][j] - root_[j][i]) > 1e-6 * std::sqrt(std::abs(root_[i][i] * root_[j][j])))
          throw InputError(fmt::format("the covariance is not symmetric: row {}, column {} is {}, against {}",
                                       i + 1, j + 1, root_[i][j], root_[j][i]));
        root_[i][j] = (root_[i][j] + root_[j][i]) / 2;
      }
    }
    if (!factor_cholesky(root_))
      throw InputError(
          "the covariance is not positive definite in double precision; state a direction without variance "
          "as an equality of the body");
  }

  Matrix directions(Matrix columns) const {
    if (root_.rows == 0) {
      scale(columns.values, 1 / sigma_);
    } else {
      solve_triangle(root_, columns);
    }
    return columns;
  }

  Vector point(Vector x) const {
    add_scaled(x, -1, mean_);
    return directions(Matrix(static_cast<int>(mean_.size()), 1, std::move(x))).values;
  }

 private:
  Vector mean_;
  double sigma_;
  Matrix root_;
};

/// The region's axes, turned to those of the precision unless they are so already.
Matrix principal_axes(const Region& region) {
  for (int i = 0; i < region.precision.rows; ++i)
    for (int j = 0; j < i; ++j)
      if (std::abs(region.precision[i][j]) > 1e-12) return region.axes.times(eigenvectors(region.precision));
  return region.axes.dense();
}

/// Puts a target's potential on the region of a frame.
using Potential = std::function<void(Region&, const Frame&)>;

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

ShapedTarget flat_target(Frame frame) {
  const Vector zeros(frame.dimension);
  return {std::move(frame), zeros, zeros};
}

ShapedTarget shape(const Prepared& body, const Uniform& /*target*/, const Progress& /*progress*/) {
  if (body.status == Status::unbounded)
    throw InputError(fmt::format("the body is unbounded, so it has no uniform law: {}", body.diagnosis));
  return flat_target(body.frame);
}

ShapedTarget shape(const Prepared& body, const Gaussian& gaussian, const Progress& progress) {
  const Standardiser standardiser(gaussian, body.frame.variables());
  if (body.status == Status::point) return flat_target(body.frame);
  const auto put_springs = [&](Region& region, const Frame& frame) {
    region.set_springs(Rows(standardiser.directions(basis_of(frame))), standardiser.point(frame.shift));
  };
  ShapedTarget shaped = flat_target(frame_for(body, put_springs, progress));
  Matrix springs = standardiser.directions(basis_of(shaped.frame));
  const Vector stretches = standardiser.point(shaped.frame.shift);
  shaped.slope = transposed_times(springs, stretches);
  for (int i = 0; i < springs.rows; ++i)
    for (int k = 0; k < springs.columns; ++k) shaped.precision[k] += springs[i][k] * springs[i][k];
  // Only the part of the distance from the mean that lies along the hull counts.
  const Span hull(std::move(springs));
  shaped.log_density = hull.log_volume() - shaped.frame.log_jacobian -
                       hull.squared_projection(stretches) / 2 -
                       shaped.frame.dimension * std::log(2 * std::numbers::pi) / 2;
  return shaped;
}

/// The integral is finite exactly if the sets on which the density exceeds a level are bounded.
void require_finite_integral(const Prepared& body, const Vector& slope, const Progress& progress) {
  Polytope level_set = body.polytope;
  level_set.add_inequality(slope, 0);
  if (const auto endless = find_endless_variable(level_set, progress))
    throw InputError(
        fmt::format("the body is unbounded and the exponential has no finite integral on it: {} while the "
                    "density does not fall",
                    *endless));
}

ShapedTarget shape(const Prepared& body, const Exponential& exponential, const Progress& progress) {
  require_numbers(exponential.slope, body.frame.variables(), "slope");
  if (body.status == Status::unbounded) require_finite_integral(body, exponential.slope, progress);
  const auto slope_in = [&](const Frame& frame) {
    return transposed_times(basis_of(frame), exponential.slope);
  };
  const auto put_slope = [&](Region& region, const Frame& frame) { region.slope = slope_in(frame); };
  ShapedTarget shaped =
      flat_target(body.status == Status::point ? body.frame : frame_for(body, put_slope, progress));
  shaped.slope = slope_in(shaped.frame);
  shaped.log_density = -dot(exponential.slope, shaped.frame.shift);
  return shaped;
}

/// Such a body was rounded for one law: the uniform one or, if it is an epigraph, exp(-height).
ShapedTarget shape_for_oracle(const Prepared& body, const Target& target, const Progress& progress) {
  if (std::holds_alternative<Uniform>(target)) return shape(body, Uniform{}, progress);
  Vector height(body.frame.variables());
  height.back() = 1;
  const auto* exponential = std::get_if<Exponential>(&target);
  if (body.status != Status::unbounded || exponential == nullptr || exponential->slope != height)
    throw InputError(
        "a body given by an oracle takes only the uniform target: state any other as a density, with a "
        "potential that is infinite outside the body");
  ShapedTarget shaped = flat_target(body.frame);
  shaped.slope = transposed_times(basis_of(body.frame), height);
  shaped.log_density = -body.frame.shift.back();
  return shaped;
}

}  // namespace
}  // namespace prepare

ShapedTarget shape_target(const Prepared& body, const Target& target, const Progress& progress) {
  prepare::require_points(body);
  if (body.frame.oracle) return prepare::shape_for_oracle(body, target, progress);
  const ProgressScope stage(progress, "rounding for the target");
  const auto frame_entries = static_cast<double>(body.frame.normals.size() + body.frame.basis.size());
  prepare::require_memory((std::holds_alternative<Uniform>(target) ? 1 : 5) * frame_entries * sizeof(double),
                          "rounding for the target");
  return std::visit([&](const auto& kind) { return prepare::shape(body, kind, progress); }, target);
}

}  // namespace inandout
