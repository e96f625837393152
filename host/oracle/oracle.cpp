// Bodies and densities from the user's own functions.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/oracle/checks.hpp"
#include "host/oracle/rounding.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using namespace oracle;

void check_bounds(const Bounds& bounds) {
  require_finite(bounds.centre, "centre");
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
    if (bounds.inner_radius < 1e-12 * std::abs(coordinate))
      throw InputError(fmt::format(
          "an inner radius of {} is lost in the rounding of a centre at {}: shift the variables towards 0",
          bounds.inner_radius, coordinate));
}

/// Tries both spheres along each axis, which catches most misstated radii.
void probe_bounds(const Membership& membership, const Bounds& bounds) {
  const std::size_t d = bounds.centre.size();
  for (const bool inner : {true, false}) {
    const double radius = inner ? 0.999 * bounds.inner_radius : 1.001 * bounds.outer_radius;
    Vector points;
    for (std::size_t k = 0; k < 2 * d; ++k) {
      points.insert(points.end(), bounds.centre.begin(), bounds.centre.end());
      points[k * d + k / 2] += k % 2 == 0 ? radius : -radius;
    }
    std::vector<std::uint8_t> inside(2 * d);
    membership.on_host(points, inside);
    for (std::size_t k = 0; k < 2 * d; ++k)
      if ((inside[k] != 0) != inner)
        throw InputError(fmt::format(
            "the oracle {} the point {:.4g} from the centre along variable {}, so the {} radius is wrong",
            inner ? "rejects" : "accepts", radius, k / 2 + 1, inner ? "inner" : "outer"));
  }
}

/// About the point one above the start, with each axis as long as the epigraph is wide there.
Chart first_chart(const Membership& epigraph, Vector start, double value) {
  if (!(std::abs(value) < 1e12))
    throw InputError(
        fmt::format("the potential is {} at the start, but must be within 1e12 of 0 there", value));
  start.push_back(value + 1);
  Chart chart = Chart::of_ball(start, 1);
  const Vector reaches = axis_reaches(epigraph, chart, 1e-100, 1e100);
  for (int j = 0; j + 1 < chart.dimension(); ++j) {
    if (reaches[j] <= 1e-13 * std::abs(start[j]))
      throw InputError(
          fmt::format("the start is on the edge of the density's support, along variable {}", j + 1));
    if (reaches[j] > 1e99)
      throw InputError(
          fmt::format("the density has no finite integral: it does not fall along variable {}", j + 1));
    chart.basis[j][j] = reaches[j];
    chart.log_determinant += std::log(reaches[j]);
  }
  return chart;
}

template <class Options>
Options aimed_at(const Density& density, Options options) {
  if (!std::holds_alternative<Uniform>(options.target))
    throw InputError("a density is its own target: add the target's potential to it instead");
  options.target = density.target();
  return options;
}

}  // namespace

Body detail::round_body(const Membership& membership, const Bounds& bounds, const RoundingOptions& options) {
  Polytope space = named_space(bounds.centre.size(), options);
  check_bounds(bounds);
  probe_bounds(membership, bounds);
  const Chart chart = Chart::of_ball(bounds.centre, bounds.inner_radius);
  const certify::Extent extent{chart.dimension(), bounds.outer_radius / bounds.inner_radius,
                               bounds.rms_radius / bounds.inner_radius};
  return bounded_body(membership, chart, extent, std::move(space), nullptr, options, Watch(options.control));
}

Body batch_oracle_body(BatchMembership contains, const Bounds& bounds, const RoundingOptions& options) {
  if (!contains) throw InputError("the membership function is empty");
  return detail::round_body({std::move(contains), false, nullptr}, bounds, options);
}

void detail::check_start(const std::vector<double>& start) {
  named_space(start.size(), {});
  require_finite(start, "start");
}

Density detail::round_epigraph(const Membership& membership, const std::vector<double>& start, double value,
                               const RoundingOptions& options) {
  auto body = std::make_shared<Prepared>();
  body->polytope = named_space(start.size(), options);
  body->polytope.variables.push_back({"epigraph_height"});
  body->status = Status::unbounded;
  body->diagnosis = "it is the epigraph of a density";
  const Chart first = first_chart(membership, start, value);
  body->frame = frame_of(
      membership, round_by_samples(membership, first, {true, infinity}, options, Watch(options.control)));
  return {Body(std::move(body))};
}

Density batch_density(BatchPotential potential, const std::vector<double>& start,
                      const RoundingOptions& options) {
  if (!potential) throw InputError("the potential is empty");
  detail::check_start(start);
  double value = 0;
  potential(start, {&value, 1});
  const auto contains = [potential = std::move(potential), d = start.size()](std::span<const double> lifted,
                                                                             std::span<std::uint8_t> inside) {
    Vector points(inside.size() * d);
    for (std::size_t i = 0; i < inside.size(); ++i) std::copy_n(&lifted[i * (d + 1)], d, &points[i * d]);
    Vector values(inside.size());
    potential(points, values);
    for (std::size_t i = 0; i < inside.size(); ++i) inside[i] = values[i] <= lifted[i * (d + 1) + d] ? 1 : 0;
  };
  return detail::round_epigraph({contains, false, nullptr}, start, value, options);
}

Exponential Density::target() const {
  Exponential height{Vector(epigraph.polytope().variables.size())};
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
