// Bodies and densities from the user's own functions.
#include <fmt/format.h>

#include "host/oracle/convexity.hpp"
#include "host/oracle/rounding.hpp"
#include "host/targets/rounding.hpp"
#include "host/targets/target.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using namespace oracle;

/// Against a coordinate, a radius or a reach under these holds too few doubles to sample.
constexpr double least_radius = 1e-12;
constexpr double least_reach = 1e-13;
/// Beyond this, doubles cannot resolve the changes in a potential that matter.
constexpr double most_potential = 1e12;
/// Squares of lengths up to this, and down to its inverse, are far from overflow.
constexpr double most_reach = 1e100;

void check_bounds(const Bounds& bounds) {
  targets::require_numbers(bounds.centre, bounds.centre.size(), "centre");
  if (!(bounds.inner_radius > 0 && bounds.inner_radius <= bounds.outer_radius &&
        bounds.outer_radius / bounds.inner_radius < infinity))
    throw InputError(
        fmt::format("the radii are {} and {}, but must be positive and finite, the inner one first",
                    bounds.inner_radius, bounds.outer_radius));
  // The least that any set of this dimension can have, if it holds the inner ball.
  const auto d = static_cast<double>(bounds.centre.size());
  if (!(bounds.rms_radius >= bounds.inner_radius * std::sqrt(d / (d + 2)) * (1 - 1e-9)))
    throw InputError(
        fmt::format("the rms radius is {}, which is less than the inner ball's own", bounds.rms_radius));
  for (const double coordinate : bounds.centre)
    if (bounds.inner_radius < least_radius * std::abs(coordinate))
      throw InputError(fmt::format(
          "an inner radius of {} is lost in the rounding of a centre at {}: shift the variables towards 0",
          bounds.inner_radius, coordinate));
}

/// About the point one above the start, with each axis as long as the epigraph is wide there.
AffineMap first_map(const Membership& epigraph, std::vector<double> start, double value) {
  if (!(std::abs(value) < most_potential))
    throw InputError(
        fmt::format("the potential is {} at the start, but must be within 1e12 of 0 there", value));
  start.push_back(value + 1);
  AffineMap map = AffineMap::of_ball(start, 1);
  const Vector reaches = axis_reaches(epigraph, map, 1 / most_reach, most_reach);
  for (int j = 0; j + 1 < map.dimension(); ++j) {
    if (reaches[j] <= least_reach * std::abs(start[j]))
      throw InputError(
          fmt::format("the start is on the edge of the density's support, along variable {}", j + 1));
    if (reaches[j] > most_reach / 10)
      throw InputError(
          fmt::format("the density has no finite integral: it does not fall along variable {}", j + 1));
    map.basis(j, j) = reaches[j];
    map.log_determinant += std::log(reaches[j]);
  }
  return map;
}

template <class Options>
Options aimed_at(const Density& density, Options options) {
  if (!is_uniform(options.target))
    throw InputError("a density is its own target: add the target's potential to it instead");
  options.target = density.target();
  return options;
}

}  // namespace

Body detail::round_body(const Membership& membership, const Bounds& bounds, const RoundingOptions& options) {
  Polytope space = named_space(bounds.centre.size(), options);
  check_bounds(bounds);
  const Progress progress(options.control);
  const AffineMap map = AffineMap::of_ball(bounds.centre, bounds.inner_radius);
  probe_set(membership.on_host, bounds, map, progress);
  const certify::Extent extent{map.dimension(), bounds.outer_radius / bounds.inner_radius,
                               bounds.rms_radius / bounds.inner_radius};
  Body body = bounded_body(membership, map, extent, std::move(space), nullptr, options, progress);
  // Few lines run the length of a skewed body until it is rounded.
  if (const Frame& rounded = body.prepared().frame; rounded.basis != to_vector(map.basis))
    probe_set(membership.on_host, bounds, {view(rounded.shift), basis_of(rounded)}, progress);
  return body;
}

Body batch_oracle_body(BatchMembership contains, const Bounds& bounds, const RoundingOptions& options) {
  if (!contains) throw InputError("the membership function is empty");
  return detail::round_body({std::move(contains), false, nullptr}, bounds, options);
}

void detail::check_start(const std::vector<double>& start) {
  named_space(start.size(), {});
  targets::require_numbers(start, start.size(), "start");
}

Density detail::round_epigraph(const Membership& membership, const BatchPotential& potential,
                               const std::vector<double>& start, double value,
                               const RoundingOptions& options) {
  auto body = std::make_shared<Prepared>();
  body->polytope = named_space(start.size(), options);
  body->polytope.variables.push_back({"epigraph_height"});
  body->status = Status::unbounded;
  body->diagnosis = "it is the epigraph of a density";
  const AffineMap first = first_map(membership, start, value);
  // Heavy tails can keep rounding from ever settling, and a skewed density hides its modes until it has.
  const Progress progress(options.control);
  probe_potential(potential, first, progress);
  const AffineMap rounded = round_by_samples(membership, first, {true, infinity}, options, progress);
  probe_potential(potential, rounded, progress);
  body->frame = frame_of(membership, rounded);
  return {Body(std::move(body))};
}

Density batch_density(const BatchPotential& potential, const std::vector<double>& start,
                      const RoundingOptions& options) {
  if (!potential) throw InputError("the potential is empty");
  return detail::probed_density(potential, potential, start, options);
}

Density detail::probed_density(BatchPotential potential, const BatchPotential& probed,
                               const std::vector<double>& start, const RoundingOptions& options) {
  check_start(start);
  double value = 0;
  potential(start, {&value, 1});
  const auto contains = [potential = std::move(potential), d = std::ssize(start)](
                            std::span<const double> lifted, std::span<std::uint8_t> inside) {
    const Matrix points = view(lifted.data(), std::ssize(inside), d + 1).leftCols(d);
    std::vector<double> values(inside.size());
    potential(span_of(points), values);
    for (std::size_t i = 0; i < inside.size(); ++i) inside[i] = values[i] <= lifted[i * (d + 1) + d] ? 1 : 0;
  };
  return round_epigraph({contains, false, nullptr}, probed, start, value, options);
}

Exponential Density::target() const {
  Exponential height{std::vector<double>(epigraph.polytope().variables.size())};
  height.slope.back() = 1;
  return height;
}

Samples sample(const Density& density, std::int64_t rows, const SampleOptions& options) {
  Samples samples = sample(density.epigraph, rows, aimed_at(density, options));
  const std::size_t d = --samples.report.dimension;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < samples.values.size(); ++i)
    if (i % (d + 1) < d) samples.values[kept++] = samples.values[i];
  samples.values.resize(kept);
  return samples;
}

VolumeEstimate integral(const Density& density, const VolumeOptions& options) {
  VolumeEstimate estimate = volume(density.epigraph, aimed_at(density, options));
  --estimate.dimension;
  return estimate;
}

}  // namespace inandout
