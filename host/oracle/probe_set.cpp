#include <fmt/format.h>

#include <algorithm>

#include "host/oracle/convexity.hpp"
#include "host/oracle/lines.hpp"
#include "inandout/error.hpp"

namespace inandout::oracle {
namespace {

constexpr int rays_per_round = 64;
constexpr int rounds = 4;
constexpr int distances_per_scale = 24;
constexpr int bisections = 6;
constexpr int probed_segments = 2048;
/// Radii are often rounded to a few digits, and only a certificate needs more.
constexpr double radius_tolerance = 1e-3;

[[noreturn]] void refuse(const VectorView& first, const VectorView& between, const VectorView& last) {
  throw InputError(
      fmt::format("the oracle's set is not convex: it accepts {} and {}, but rejects {} between them",
                  describe_point(first), describe_point(last), describe_point(between)));
}

std::vector<std::uint8_t> ask(const BatchMembership& contains, const Matrix& points) {
  std::vector<std::uint8_t> inside(points.rows());
  contains(span_of(points), inside);
  return inside;
}

void require_radii(const Bounds& bounds, const VectorView& point, bool inside) {
  const double distance = Vector(point - view(bounds.centre)).stableNorm();
  if (inside && distance > (1 + radius_tolerance / 2) * bounds.outer_radius)
    throw InputError(fmt::format(
        "the outer radius is wrong: the oracle accepts {}, at {:.4g} from the centre and so beyond the "
        "outer radius of {:.4g}",
        describe_point(point), distance, bounds.outer_radius));
  if (!inside && distance < (1 - radius_tolerance / 2) * bounds.inner_radius)
    throw InputError(fmt::format(
        "the inner radius is wrong: the oracle rejects {}, at {:.4g} from the centre and so within the "
        "inner radius of {:.4g}",
        describe_point(point), distance, bounds.inner_radius));
}

/// In equal ratios from one sphere to the other, and in equal steps across the outer ball.
std::vector<double> distances_for(const Bounds& bounds) {
  const double least = (1 - radius_tolerance) * bounds.inner_radius;
  const double most = (1 + radius_tolerance) * bounds.outer_radius;
  std::vector<double> distances{0, least};
  for (int k = 1; k <= distances_per_scale; ++k) {
    const double share = static_cast<double>(k) / distances_per_scale;
    distances.push_back(least * std::pow(most / least, share));
    distances.push_back(2 * most * share);
  }
  std::ranges::sort(distances);
  return distances;
}

/// For rays that start inside, returns a point on each that is inside and near where it leaves.
Matrix follow(const BatchMembership& contains, const Lines& rays, std::span<const double> distances,
              const Progress& progress) {
  Vector inner = Vector::Zero(rays.count());
  Vector outer = Vector::Constant(rays.count(), infinity);
  for (const double distance : distances) {
    progress.poll("checking convexity");
    const std::vector<std::uint8_t> inside = ask(contains, rays.at(distance));
    for (int i = 0; i < rays.count(); ++i) {
      if (inside[i] != 0 && outer[i] < distance)
        refuse(rays.at(i, inner[i]), rays.at(i, outer[i]), rays.at(i, distance));
      if (outer[i] == infinity) (inside[i] != 0 ? inner[i] : outer[i]) = distance;
    }
  }
  for (int bisection = 0; bisection < bisections; ++bisection) {
    const Vector middle = (inner + outer.cwiseMin(distances.back())) / 2;
    const std::vector<std::uint8_t> inside = ask(contains, rays.at(middle));
    for (int i = 0; i < rays.count(); ++i) (inside[i] != 0 ? inner[i] : outer[i]) = middle[i];
  }
  return rays.at(inner);
}

}  // namespace

void probe_segments(const BatchMembership& contains, const Matrix& points, int segments) {
  std::minstd_rand random;
  Matrix firsts(segments, points.cols());
  Matrix lasts(segments, points.cols());
  Vector shares(segments);
  for (int i = 0; i < segments; ++i) {
    firsts.row(i) = points.row(i % points.rows());
    lasts.row(i) = points.row(static_cast<Index>(random() % points.rows()));
    shares[i] = std::uniform_real_distribution(0.1, 0.9)(random);
  }
  const Matrix between = Lines{firsts, lasts - firsts}.at(shares);
  const std::vector<std::uint8_t> inside = ask(contains, between);
  for (int i = 0; i < segments; ++i)
    if (inside[i] == 0) refuse(firsts.row(i), between.row(i), lasts.row(i));
}

void probe_set(const BatchMembership& contains, const Bounds& bounds, const AffineMap& map,
               const Progress& progress) {
  const auto checked = [&](std::span<const double> points, std::span<std::uint8_t> inside) {
    contains(points, inside);
    const std::size_t d = bounds.centre.size();
    for (std::size_t i = 0; i < inside.size(); ++i)
      require_radii(bounds, view(points.subspan(i * d, d)), inside[i] != 0);
  };
  const std::vector<double> distances = distances_for(bounds);
  const Vector centre = view(bounds.centre);
  const Matrix axes = map.basis.transpose();
  std::mt19937_64 random;
  Matrix exits(0, axes.cols());
  const auto follow_from = [&](Lines rays) {
    for (auto direction : rays.directions.rowwise()) direction /= direction.stableNorm();
    exits.conservativeResize(exits.rows() + rays.count(), Eigen::NoChange);
    exits.bottomRows(rays.count()) = follow(checked, rays, distances, progress);
  };

  for (const Matrix& directions : {axes, Matrix(-axes), random_directions(axes, rays_per_round, random)})
    follow_from(Lines::through(centre, directions));
  for (int round = 1; round < rounds; ++round) {
    // From places all over the set: on the way to earlier exits.
    Lines rays = Lines::through(centre, random_directions(axes, rays_per_round, random));
    for (auto start : rays.starts.rowwise()) {
      const auto exit = exits.row(static_cast<Index>(random() % exits.rows()));
      start += std::uniform_real_distribution(0.0, 0.99)(random) * (exit - start);
      if (ask(checked, start).front() == 0) refuse(centre, start, exit);
    }
    follow_from(std::move(rays));
  }
  probe_segments(checked, exits, probed_segments);
}

}  // namespace inandout::oracle
