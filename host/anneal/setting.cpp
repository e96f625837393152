#include "host/anneal/setting.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/plan/aligned_frame.hpp"
#include "host/plan/slack_frame.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

/// Cooling on edges takes a longer path, with costlier sweeps, than the estimates for sampling allow for.
constexpr double edge_margin = 4;

Walk choose_volume_walk(const VolumeOptions& options, const Frame& frame) {
  if (options.walk == Walk::automatic) return choose_walk(options, frame);
  if (options.walk != Walk::billiard && options.walk != Walk::in_and_out && options.walk != Walk::coordinate)
    throw InputError(
        fmt::format("the {} walk cannot estimate a volume: use billiard, coordinate or in-and-out",
                    name_of(options.walk)));
  if (options.walk == Walk::coordinate && options.schedule != Schedule::gaussian)
    throw InputError(fmt::format("the coordinate walk cannot follow the {} schedule: use the gaussian one",
                                 name_of(options.schedule)));
  return choose_walk(options, frame);
}

}  // namespace

Setting choose_setting(ShapedTarget target, const VolumeOptions& options, const Progress& progress) {
  const Frame& frame = target.frame;
  const Walk walk = choose_volume_walk(options, frame);
  const bool uniform = std::holds_alternative<Uniform>(options.target);
  if (uniform && walk == Walk::in_and_out) target.frame = aligned_frame(std::move(target.frame), progress);
  const bool open = uniform && options.walk == Walk::automatic && walk == Walk::billiard &&
                    options.schedule == Schedule::gaussian;
  std::unique_ptr<SlackFrame> edges;
  if (frame.dimension > 0 && (open || walk == Walk::coordinate)) edges = slack_frame(frame, progress);
  if (open && edges && edges->affordable_sweeps < edge_margin * edges->expected_sweeps) edges.reset();

  const double samples = frame.dimension > 0 ? (frame.dimension + 10) / (options.error * options.error) : 0;
  const double operations = edges ? operations_per_sample(*edges) : operations_per_sample(walk, frame);
  const Placement placement = choose_device(options.device, {samples * operations, &frame}, progress);
  const std::int64_t plain_sweeps = 1 + frame.dimension / 4;
  if (!edges || (open && placement.on_gpu())) return {std::move(target), walk, placement, plain_sweeps};
  target.frame = std::move(edges->frame);
  return {std::move(target), Walk::coordinate, placement, std::llround(edges->expected_sweeps / 2)};
}

}  // namespace inandout
