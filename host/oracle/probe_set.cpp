#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "host/oracle/convexity.hpp"
#include "host/oracle/lines.hpp"
#include "inandout/error.hpp"

namespace inandout::oracle {
namespace {

using namespace prepare;

constexpr int rays_per_round = 64;
constexpr int rounds = 4;
constexpr int distances_per_scale = 24;
constexpr int bisections = 6;
constexpr int probed_segments = 2048;
/// Radii are often rounded to a few digits, and only a certificate needs more.
constexpr double radius_tolerance = 1e-3;

[[noreturn]] void refuse(std::span<const double> first, std::span<const double> between,
                         std::span<const double> last) {
  throw InputError(
      fmt::format("the oracle's set is not convex: it accepts {} and {}, but rejects {} between them",
                  describe_point(first), describe_point(last), describe_point(between)));
}

std::vector<std::uint8_t> ask(const BatchMembership& contains, const Matrix& points) {
  std::vector<std::uint8_t> inside(points.rows);
  contains(points.values, inside);
  return inside;
}

void require_radii(const Bounds& bounds, std::span<const double> point, bool inside) {
  Vector offset(point.begin(), point.end());
  add_scaled(offset, -1, bounds.centre);
  const double distance = safe_norm(offset);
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
Vector distances_for(const Bounds& bounds) {
  const double least = (1 - radius_tolerance) * bounds.inner_radius;
  const double most = (1 + radius_tolerance) * bounds.outer_radius;
  Vector distances{0, least};
  for (int k = 1; k <= distances_per_scale; ++k) {
    const double share = static_cast<double>(k) / distances_per_scale;
    distances.push_back(least * std::pow(most / least, share));
    distances.push_back(2 * most * share);
  }
  std::ranges::sort(distances);
  return distances;
}

/// For rays that start inside, returns a point on each that is inside and near where it leaves.
Matrix follow(const BatchMembership& contains, const Lines& rays, const Vector& distances,
              const Progress& progress) {
  Vector inner(rays.count());
  Vector outer(rays.count(), infinity);
  for (const double distance : distances) {
    progress.poll("checking convexity");
    const std::vector<std::uint8_t> inside = ask(contains, rays.at(Vector(rays.count(), distance)));
    for (int i = 0; i < rays.count(); ++i) {
      if (inside[i] != 0 && outer[i] < distance)
        refuse(rays.at(i, inner[i]), rays.at(i, outer[i]), rays.at(i, distance));
      if (outer[i] == infinity) (inside[i] != 0 ? inner[i] : outer[i]) = distance;
    }
  }
  for (int bisection = 0; bisection < bisections; ++bisection) {
    Vector middle(rays.count());
    for (int i = 0; i < rays.count(); ++i) middle[i] = (inner[i] + std::min(outer[i], distances.back())) / 2;
    const std::vector<std::uint8_t> inside = ask(contains, rays.at(middle));
    for (int i = 0; i < rays.count(); ++i) (inside[i] != 0 ? inner[i] : outer[i]) = middle[i];
  }
  return rays.at(inner);
}

}  // namespace

void probe_segments(const BatchMembership& contains, const Matrix& points, int segments) {
  std::minstd_rand random;
  std::vector<int> firsts;
  std::vector<int> lasts;
  Matrix between(segments, points.columns);
  for (int i = 0; i < segments; ++i) {
    firsts.push_back(i % points.rows);
    lasts.push_back(static_cast<int>(random() % points.rows));
    const double share = std::uniform_real_distribution(0.1, 0.9)(random);
    for (int j = 0; j < points.columns; ++j)
      between[i][j] = std::lerp(points[firsts[i]][j], points[lasts[i]][j], share);
  }
  const std::vector<std::uint8_t> inside = ask(contains, between);
  for (int i = 0; i < segments; ++i)
    if (inside[i] == 0) refuse(points[firsts[i]], between[i], points[lasts[i]]);
}

void probe_set(const BatchMembership& contains, const Bounds& bounds, const Chart& chart,
               const Progress& progress) {
  const auto checked = [&](std::span<const double> points, std::span<std::uint8_t> inside) {
    contains(points, inside);
    const std::size_t d = bounds.centre.size();
    for (std::size_t i = 0; i < inside.size(); ++i)
      require_radii(bounds, points.subspan(i * d, d), inside[i] != 0);
  };
  const Vector distances = distances_for(bounds);
  const Matrix axes = transposed(chart.basis);
  std::mt19937_64 random;
  Matrix exits(0, axes.columns);
  const auto follow_from = [&](Lines rays) {
    for (int i = 0; i < rays.count(); ++i) scale(rays.directions[i], 1 / safe_norm(rays.directions[i]));
    const Matrix found = follow(checked, rays, distances, progress);
    exits.values.insert(exits.values.end(), found.values.begin(), found.values.end());
    exits.rows += found.rows;
  };

  Matrix backward = axes;
  scale(backward.values, -1);
  for (const Matrix& directions : {axes, backward, random_directions(axes, rays_per_round, random)})
    follow_from(Lines::through(bounds.centre, directions));
  for (int round = 1; round < rounds; ++round) {
    // From places all over the set: on the way to earlier exits.
    Lines rays = Lines::through(bounds.centre, random_directions(axes, rays_per_round, random));
    for (int i = 0; i < rays.count(); ++i) {
      const auto exit = exits[random() % exits.rows];
      const double share = std::uniform_real_distribution(0.0, 0.99)(random);
      for (int j = 0; j < exits.columns; ++j) rays.starts[i][j] = std::lerp(bounds.centre[j], exit[j], share);
      if (ask(checked, Matrix(1, exits.columns, rays.at(i, 0))).front() == 0)
        refuse(bounds.centre, rays.starts[i], exit);
    }
    follow_from(std::move(rays));
  }
  probe_segments(checked, exits, probed_segments);
}

}  // namespace inandout::oracle
