#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/common/progress.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout {

/// Slack coordinates: each is 1 less the slack of one of d chosen facets. A step along an axis leaves the
/// other d - 1 slacks alone, and in a structured body most of the rest too. The coordinate walk then costs a
/// few operations a step.
struct SlackFrame {
  Frame frame;                       ///< every offset is 1; the normals are not of unit length
  std::vector<double> from_rounded;  ///< the chosen facets, row by row; empty for a sparse frame
  /// Linear functions that may mix more slowly than any watched coordinate or variable shows.
  SparseRows suspects;
  double expected_sweeps = 0;    ///< for one independent point, at best
  double affordable_sweeps = 0;  ///< that cost as much, on a CPU, as one such point from the billiard
  bool is_box = false;           ///< so that one sweep is exact
};

/// In the units of `WalkCost`.
double operations_per_sample(const SlackFrame& slack);

/// For the uniform law in a bounded, rounded frame. Null where the billiard is sure to be faster.
std::unique_ptr<SlackFrame> slack_frame(const Frame& rounded, const Progress& progress);
/// The same for any target in a sparse frame, which is in slack coordinates already.
std::unique_ptr<SlackFrame> sparse_slack_frame(const ShapedTarget& target, const Progress& progress);

/// The images, under a square matrix such as `from_rounded`, of points that are stored one after another.
std::vector<float> mapped(std::span<const double> matrix, std::span<const float> points);

}  // namespace inandout
