#include "host/sample/warm_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/sample/features.hpp"
#include "host/sample/window.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

constexpr int max_watched_chains = 256;
constexpr int probe_points = 256;
constexpr int window_points = 2048;
constexpr int max_failed_windows = 12;

class Windows {
 public:
  Windows(Batch& batch, const Frame& frame)
      : batch_(batch), features_(frame), watched_(std::min(batch.chains(), max_watched_chains)) {}

  /// At least `points` points, from at least `draws` draws that are `spacing` steps apart.
  Trace run(double spacing, int points, int draws) {
    std::vector<float> seen;
    for (int draw = 0; draw < draws || draw * watched_ < points; ++draw) {
      batch_.advance(static_cast<std::int64_t>(spacing));
      const std::vector<float> now = batch_.read(watched_);
      seen.insert(seen.end(), now.begin(), now.end());
    }
    const std::size_t gap = static_cast<std::size_t>(watched_) * batch_.dimension();
    double sum = 0;
    for (std::size_t i = gap; i < seen.size(); ++i)
      sum += (seen[i] - seen[i - gap]) * (seen[i] - seen[i - gap]);
    squared_jump_ = sum / static_cast<double>(seen.size() - gap);
    return features_.trace(seen, watched_);
  }

  /// For one coordinate, between the last window's draws.
  double squared_jump() const { return squared_jump_; }

 private:
  Batch& batch_;
  Features features_;
  int watched_;
  double squared_jump_ = 0;
};

[[noreturn]] void give_up(const std::string& fault, double spacing) {
  throw NotConverged(
      fmt::format("warm-up did not converge: {} at {:.3g} steps between draws; try another walk, or leave "
                  "the step size to be tuned",
                  fault, spacing));
}

/// Far more than the slowest walk needs on a rounded body.
double max_spacing(int dimension) { return 1000 * std::pow(dimension + 4.0, 3); }

/// Short windows find the scale of the mixing time, at little cost beside a full one.
double probe_spacing(Windows& windows, int dimension) {
  for (double spacing = 1;;) {
    const Trace trace = windows.run(spacing, probe_points, 6);
    const Autocorrelations correlations(trace, 1);
    double slowest = 0;
    for (int f = 0; f < trace.features; ++f) slowest = std::max(slowest, correlations.at(f, 1));
    if (slowest < 0.66 && windows.squared_jump() > 0) return spacing;

    // Diffusion needs about this many spacings to cross the body.
    const double crossing = 0.1 / windows.squared_jump();
    if (spacing > max_spacing(dimension) || (spacing >= 256 && spacing * crossing > max_spacing(dimension)))
      give_up(windows.squared_jump() > 0 ? "the chains barely move" : "the chains are stuck", spacing);
    spacing = std::ceil(spacing *
                        std::clamp(std::max(crossing, -0.6 / std::log(std::min(slowest, 0.8))), 1.5, 16.0));
  }
}

}  // namespace

Mixing warm_up(Batch& batch, const Frame& frame, bool uniform) {
  // Chains that only share a starting law always agree. Those that share a start agree once they forget it.
  if (batch.chains() >= least_nested_chains) batch.place(batch.read(superchains));

  Windows windows(batch, frame);
  double spacing = probe_spacing(windows, frame.dimension);
  for (int failures = 0;; ++failures) {
    const WindowVerdict verdict = judge_window(windows.run(spacing, window_points, 12), uniform);
    if (verdict.fault.empty()) return {spacing * verdict.stride, verdict.rhat};
    if (failures == max_failed_windows || spacing > max_spacing(frame.dimension))
      give_up(verdict.fault, spacing);
    // Chains that mix fast enough may only need more time, so they get a second window at the same spacing.
    if (verdict.stride > max_trusted_stride || failures % 2 == 1)
      spacing = std::ceil(spacing * std::max(2.0, verdict.stride / 2));
  }
}

}  // namespace inandout
