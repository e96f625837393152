#pragma once

#include <memory>
#include <vector>

#include "host/common/progress.hpp"
#include "host/prepare/matrix.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout {

/// A frame whose coordinates are the heights under d of the facets. Its axes run along the edges of the cone
/// that those facets make, so a step along one leaves the other d - 1 alone, and in a structured body most of
/// the rest too. The coordinate walk then costs a few operations a step.
struct SlackFrame {
  Frame frame;                   ///< every offset is 1; the normals are not of unit length
  prepare::Matrix from_rounded;  ///< the chosen facets, whose heights are the coordinates
  /// Linear functions, row by row, that may mix more slowly than any coordinate or variable shows.
  std::vector<double> suspects;
  double expected_sweeps = 0;    ///< for one independent point, at best
  double affordable_sweeps = 0;  ///< that cost as much, on a CPU, as one such point from the billiard
  bool is_box = false;           ///< so that one sweep is exact
};

/// Roughly the arithmetic, in the units of `operations_per_step`, of one step along each axis.
double operations_per_sweep(const Frame& frame);
double operations_per_sample(const SlackFrame& edges);

/// For a bounded, rounded frame. Null where the billiard is sure to be faster.
std::unique_ptr<SlackFrame> slack_frame(const Frame& rounded, const Progress& progress);

}  // namespace inandout
