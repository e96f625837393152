#include "host/sample/warm_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/diagnostics/canonical_pairs.hpp"
#include "host/diagnostics/features.hpp"
#include "host/diagnostics/slow_directions.hpp"
#include "host/sample/window.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

constexpr int max_watched_chains = 256;
constexpr int probe_points = 256;
constexpr int window_points = 2048;
/// Half a window that needs this stride shows that the whole would fail.
constexpr double hopeless_stride = 5;
/// A window that is cut short aims this much over the length that it needs.
constexpr double length_margin = 1.2;
constexpr int max_failed_windows = 12;
/// Where the chains hide a slow direction, windows grow to this many points for each dimension, so that the
/// search can pin it down, as far as this many coordinates in all allow.
constexpr int thorough_points_per_dimension = 16;
constexpr int max_window_values = 1 << 26;

/// The share of a full window that spans as many mixing times as a full one does at the longest trusted
/// stride.
double needed_share(double stride) { return stride / max_trusted_stride; }

struct Window {
  Trace points;
  Trace listed;      ///< see `Features`
  Trace found;       ///< see `SlowDirections`
  double share = 1;  ///< of the points that were asked for
};

std::vector<double> first_guesses(const Rows& suspects) {
  const std::size_t d = suspects.width;
  std::vector<double> guesses;
  for (std::size_t i = 0;
       i < std::min<std::size_t>(suspects.count(), 2 * pairs_per_search) && d <= most_searched_dimensions;
       ++i) {
    guesses.resize((i + 1) * d);
    suspects.for_each_entry(i, [&](int column, double value) { guesses[i * d + column] = value; });
  }
  return guesses;
}

class Windows {
 public:
  Windows(Batch& batch, const Frame& frame, const Rows& suspects)
      : batch_(batch),
        features_(frame, suspects),
        directions_(sketched_dimension(frame.dimension), first_guesses(suspects)),
        watched_(std::min(batch.chains(), max_watched_chains)) {}

  /// At least `points` points, from at least `draws` draws that are `spacing` steps apart. One that
  /// `may_end_early` is cut to the share that its first half shows to be needed.
  Window run(double spacing, int points, int least_draws, bool may_end_early = false) {
    const int full = std::max(least_draws, (points + watched_ - 1) / watched_);
    int draws = full;
    const int d = batch_.dimension();
    Window window{{watched_, sketched_dimension(d), {}}, {watched_, features_.count(), {}}, {}};
    for (Trace* trace : {&window.points, &window.listed})
      trace->values.reserve(std::size_t{1} * draws * watched_ * trace->features);
    std::vector<float> before;
    squared_jump_ = 0;
    for (int draw = 0; draw < draws; ++draw) {
      batch_.advance(static_cast<std::int64_t>(spacing));
      std::vector<float> now = batch_.read(watched_);
      features_.extend(window.listed, now);
      add_sketches(window.points, now, d);
      const auto values = [](const std::vector<float>& all) {
        return Eigen::ArrayXf::Map(all.data(), std::ssize(all));
      };
      if (draw > 0) squared_jump_ += (values(now) - values(before)).square().mean();
      before = std::move(now);
      if (!may_end_early || draw + 1 != std::max(full / 2, least_draws)) continue;
      Trace half = window.listed;
      features_.complete(half);
      const double stride = judge_window(half, false).stride;
      if (stride > hopeless_stride) break;
      draws = static_cast<int>(std::ceil(full * std::min(1.0, length_margin * needed_share(stride))));
    }
    squared_jump_ /= window.listed.draws() - 1;
    window.share = static_cast<double>(window.listed.draws()) / full;
    features_.complete(window.listed);
    window.found = directions_.search(window.points);
    return window;
  }

  const std::vector<double>& slow_directions() const { return directions_.slowest(); }

  /// For one coordinate, between the last window's draws.
  double squared_jump() const { return squared_jump_; }

 private:
  Batch& batch_;
  Features features_;
  SlowDirections directions_;
  int watched_;
  double squared_jump_ = 0;
};

/// From one draw to the next.
double largest_correlation(const Trace& trace) {
  const Autocorrelations correlations(trace, 1);
  return std::max(correlations.at(correlations.slowest_features(1).front(), 1), 0.0);
}

class Search {
 public:
  Search(Batch& batch, const Frame& frame, const WarmUp& plan)
      : plan_(plan),
        windows_(batch, frame, plan.suspects),
        // Rows from moves along axes are best a whole number of sweeps apart.
        unit_(batch.walk().coordinates == Coordinates::slack ? frame.dimension : 1),
        // Far more than the slowest walk needs on a rounded body.
        max_spacing_(std::min(1000 * std::pow(frame.dimension + 4.0, 3), plan.max_steps / 2)),
        spacing_(unit_),
        may_end_early_(plan.hurried) {}

  /// Short windows find the scale of the mixing time, at little cost beside a full one.
  bool probe() {
    while (true) {
      const Window window = windows_.run(spacing_, probe_points, 6);
      const double slowest = std::max(largest_correlation(window.listed), largest_correlation(window.found));
      if (slowest < 0.66 && windows_.squared_jump() > 0) return true;

      // Diffusion needs about this many spacings to cross the body.
      const double crossing = 0.1 / windows_.squared_jump();
      const bool hopeless = spacing_ >= 256 && spacing_ * crossing > max_spacing_;
      fault_ = windows_.squared_jump() > 0 ? "the chains barely move" : "the chains are stuck";
      if (hopeless ||
          !widen(std::clamp(std::max(crossing, -0.6 / std::log(std::min(slowest, 0.8))), 1.5, 16.0)))
        return false;
    }
  }

  std::optional<Mixing> settle() {
    for (int failures = 0; failures <= max_failed_windows; ++failures) {
      const WindowVerdict verdict = judge(windows_.run(spacing_, points_, 12, may_end_early_));
      fault_ = verdict.fault;
      if (verdict.stride <= max_trusted_stride) may_end_early_ = false;
      if (fault_.empty())
        return Mixing{whole_units(spacing_ * verdict.stride), verdict.rhat, windows_.slow_directions()};
      // Chains that mix fast enough may only need more time, so they get a second window at the same spacing.
      if ((verdict.stride > max_trusted_stride || failures % 2 == 1) &&
          !widen(std::max(2.0, verdict.stride / 2)))
        break;
    }
    return {};
  }

  [[noreturn]] void give_up() const {
    throw NotConverged(
        fmt::format("warm-up did not converge: {} at {:.3g} steps between draws; try another walk, or leave "
                    "the step size to be tuned",
                    fault_, spacing_));
  }

 private:
  WindowVerdict judge(const Window& window) {
    const WindowVerdict listed = judge_window(window.listed, plan_.uniform);
    WindowVerdict found = judge_window(window.found, false);
    const bool remember = remember_their_starts(window.points);
    if (remember) found = worse_of({max_trusted_stride + 1, 1, "the chains remember their starts"}, found);

    const int d = window.points.features;
    const int thorough_points = std::min(thorough_points_per_dimension * d, max_window_values / d);
    const bool hidden = found.stride > 2 * std::max(listed.stride, 1.0) || (remember && listed.fault.empty());
    if (hidden && points_ < thorough_points) {
      points_ = thorough_points;
      found = worse_of(found, {0, 1, "a slow direction is not yet pinned down"});
    }
    const WindowVerdict verdict = worse_of(listed, found);
    return window.share < needed_share(verdict.stride) ? worse_of(verdict, {0, 1, "the window was too short"})
                                                       : verdict;
  }

  double whole_units(double steps) const { return unit_ > 1 ? std::ceil(steps / unit_) * unit_ : steps; }

  bool widen(double factor) {
    if (spacing_ * factor > max_spacing_) return false;
    spacing_ = std::ceil(whole_units(spacing_ * factor));
    return true;
  }

  const WarmUp& plan_;
  Windows windows_;
  double unit_;
  double max_spacing_;
  double spacing_;
  bool may_end_early_;  ///< until a window fails for another reason than its spacing
  int points_ = window_points;
  std::string fault_;
};

}  // namespace

std::optional<Mixing> warm_up(Batch& batch, const Frame& frame, const WarmUp& plan) {
  // Chains that only share a starting law always agree. Those that share a start agree once they forget it.
  if (batch.chains() >= least_nested_chains) batch.place(batch.read(superchains));

  Search search(batch, frame, plan);
  const std::optional<Mixing> mixing = search.probe() ? search.settle() : std::nullopt;
  if (!mixing && std::isinf(plan.max_steps)) search.give_up();
  return mixing && mixing->steps <= plan.max_steps ? mixing : std::nullopt;
}

}  // namespace inandout
