#pragma once

#include <cstdint>
#include <vector>

#include "inandout/body.hpp"
#include "inandout/run.hpp"
#include "inandout/schedule.hpp"

namespace inandout {

struct VolumeOptions : RunOptions {
  double error = 0.05;  ///< the largest standard error of ln volume to accept
  Schedule schedule = Schedule::gaussian;
};

/// One point of the cooling path.
struct CoolingPoint {
  double parameter;     ///< in the rounded body: the precision, the ball's radius or the exponential's rate
  double log_integral;  ///< the estimate so far, in the user's coordinates
};

struct VolumeEstimate : RunReport {
  double log_volume = 0;  ///< minus infinity for an empty body
  double standard_error = 0;
  double interval_low = 0;  ///< of a 95% interval for ln volume
  double interval_high = 0;
  Schedule schedule = Schedule::gaussian;
  std::int64_t stages = 0;
  std::int64_t weights = 0;      ///< the runs through the schedule that the estimate averages
  double effective_weights = 0;  ///< how many of them count
  std::vector<CoolingPoint> path;
};

/// The Euclidean volume within the affine hull, in the user's coordinates. With a Gaussian target it is the
/// probability of the body, and with an exponential one the integral over it.
/// Throws `InputError` where that is infinite.
VolumeEstimate volume(const Body& body, const VolumeOptions& options = {});

}  // namespace inandout
