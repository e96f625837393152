#pragma once

#include "host/plan/setup.hpp"
#include "inandout/volume.hpp"

namespace inandout {

/// What a volume run settles before any chain moves.
struct Setting {
  ShapedTarget target;  ///< in the frame that the chains walk in
  Walk walk = Walk::billiard;
  Placement placement;
  std::int64_t sweeps = 0;  ///< of the coordinate walk, that move a chain about as far as the law's spread
};

/// Refuses a walk that cannot follow the schedule.
Setting choose_setting(ShapedTarget target, const VolumeOptions& options, const Progress& progress);

}  // namespace inandout
