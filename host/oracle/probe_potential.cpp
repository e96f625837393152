#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "host/oracle/convexity.hpp"
#include "host/oracle/lines.hpp"
#include "inandout/error.hpp"

namespace inandout::oracle {
namespace {

constexpr int random_lines = 32;
/// In the map, whose unit is at most about a standard deviation.
constexpr double nearest = 0x1p-3;
constexpr double furthest = 0x1p17;
/// A line is followed no further once it has climbed this high, so that the user's arithmetic does not
/// overflow.
constexpr double highest_climb = 1e6;
constexpr int descents = 8;
constexpr int steps_between = 16;

/// The potential at start + t direction.
struct Value {
  double t, potential;
};
using Profile = std::vector<Value>;

/// How far above a chord a convex potential may seem to be. Single precision blurs large values, and a
/// logarithm of a density that is about to underflow rises in steps.
double tolerance(double potential, double lowest) {
  return 0.01 + 1e-6 * std::abs(potential) + 0.02 * (potential - lowest);
}

double chord_at(const Value& first, const Value& last, double t) {
  return std::lerp(first.potential, last.potential, (t - first.t) / (last.t - first.t));
}

/// The finite values that no chord passes under (Andrew's monotone chain).
Profile lower_hull(const Profile& profile) {
  Profile hull;
  for (const Value& value : profile) {
    if (value.potential == infinity) continue;
    while (hull.size() > 1 && hull.back().potential > chord_at(hull[hull.size() - 2], value, hull.back().t))
      hull.pop_back();
    hull.push_back(value);
  }
  return hull;
}

void require_convex(const Lines& lines, int line, const Profile& profile) {
  const Profile hull = lower_hull(profile);
  if (hull.empty()) return;
  const double lowest = std::ranges::min(hull, {}, &Value::potential).potential;
  for (auto first = hull.begin(), last = first + 1; last != hull.end(); first = last++) {
    Value worst{};
    double worst_excess = 0;
    for (auto value = std::ranges::upper_bound(profile, first->t, {}, &Value::t); value->t < last->t;
         ++value) {
      const double excess =
          value->potential == infinity
              ? infinity
              : value->potential - chord_at(*first, *last, value->t) - tolerance(value->potential, lowest);
      if (excess > worst_excess) worst = *value;
      worst_excess = std::max(worst_excess, excess);
    }
    if (worst_excess > 0)
      throw InputError(
          fmt::format("the potential is not convex: it is {:.6g} at {} and {:.6g} at {}, but {:.6g} between "
                      "them at {}, where "
                      "a convex one is at most {:.6g}",
                      first->potential, describe_point(lines.at(line, first->t)), last->potential,
                      describe_point(lines.at(line, last->t)), worst.potential,
                      describe_point(lines.at(line, worst.t)), chord_at(*first, *last, worst.t)));
  }
}

class Prober {
 public:
  Prober(const BatchPotential& potential, const AffineMap& map, const Progress& progress)
      : potential_(potential),
        progress_(progress),
        centre_(map.shift.head(map.dimension() - 1)),
        axes_(map.basis.topRows(centre_.size()).transpose()) {}

  void run() const {
    scan(Lines::through(centre_, axes_));
    std::mt19937_64 random;
    Lines lines = Lines::through(centre_, random_directions(axes_, random_lines, random));
    std::vector<Profile> profiles = scan(lines);

    // In many dimensions a line misses another mode, but much of space drains into it.
    for (int i = 0; i < lines.count(); ++i) {
      const Profile finite = lower_hull(profiles[i]);
      if (finite.empty()) continue;
      // Half start as far out as the scan went, and the others nearer, where the tails may be another mode's.
      const std::size_t nearer = i % 2 == 0 ? 0 : 1 + i / 2;
      const double t = finite[finite.size() - 1 - std::min(nearer, finite.size() / 2)].t;
      lines.starts.row(i) = lines.at(i, t);
    }
    for (int descent = 0; descent < descents; ++descent) {
      for (int i = 0; i < lines.count(); ++i) lines.directions.row(i) = uphill(lines.starts.row(i));
      profiles = scan(lines);
      Vector lowest = Vector::Zero(lines.count());
      for (int i = 0; i < lines.count(); ++i)
        if (!profiles[i].empty()) lowest[i] = std::ranges::min(profiles[i], {}, &Value::potential).t;
      lines.starts = lines.at(lowest);
      scan_from_centre(lines.starts);
    }
  }

 private:
  Vector evaluate(const Matrix& points) const {
    progress_.poll("checking convexity");
    Vector values = Vector::Zero(points.rows());
    if (values.size() > 0) potential_(span_of(points), span_of(values));
    return values;
  }

  /// Adds the value at t to the profiles of the chosen lines. Far out, NaN and minus infinity say only that
  /// the user's arithmetic has broken down.
  void extend(const Lines& lines, const std::vector<int>& chosen, double t,
              std::vector<Profile>& profiles) const {
    const Vector values = evaluate(lines.at(t)(chosen, all));
    for (Index k = 0; k < values.size(); ++k)
      if (values[k] > -infinity) profiles[chosen[k]].push_back({t, values[k]});
  }

  static void check(const Lines& lines, std::vector<Profile>& profiles) {
    for (int i = 0; i < lines.count(); ++i) {
      std::ranges::sort(profiles[i], {}, &Value::t);
      require_convex(lines, i, profiles[i]);
    }
  }

  /// Checks the lines both ways from their starts, in growing steps.
  std::vector<Profile> scan(const Lines& lines) const {
    std::vector<Profile> profiles(lines.count());
    extend(lines, indices(lines.count()), 0, profiles);
    for (const double sign : {1.0, -1.0}) {
      std::vector<int> open = indices(lines.count());
      for (double t = nearest; t < furthest && !open.empty(); t *= std::numbers::sqrt2) {
        extend(lines, open, sign * t, profiles);
        std::erase_if(open, [&](int i) {
          if (profiles[i].empty()) return true;
          const double climb = profiles[i].back().potential - profiles[i].front().potential;
          return profiles[i].back().t == sign * t && climb > highest_climb && climb < infinity;
        });
      }
    }
    check(lines, profiles);
    return profiles;
  }

  /// Checks the segments from the centre to these points.
  void scan_from_centre(const Matrix& ends) const {
    const Lines lines = Lines::through(centre_, ends.rowwise() - centre_.transpose());
    std::vector<Profile> profiles(lines.count());
    for (int step = 0; step <= steps_between; ++step)
      extend(lines, indices(lines.count()), static_cast<double>(step) / steps_between, profiles);
    check(lines, profiles);
  }

  /// The steepest direction in the map, by central differences.
  Vector uphill(const VectorView& point) const {
    const Lines across = Lines::through(point, axes_);
    Vector slopes = evaluate(across.at(1.0)) - evaluate(across.at(-1.0));
    slopes = slopes.array().isFinite().select(slopes, 0);
    return axes_.transpose() * slopes.stableNormalized();
  }

  const BatchPotential& potential_;
  const Progress& progress_;
  Vector centre_;
  Matrix axes_;  ///< row by row
};

}  // namespace

void probe_potential(const BatchPotential& potential, const AffineMap& map, const Progress& progress) {
  Prober(potential, map, progress).run();
}

}  // namespace inandout::oracle
