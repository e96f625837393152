#pragma once

#include "host/plan/planner.hpp"

namespace inandout {

/// As the public `volume`, by a walk that need not be in the list. Null leaves the choice to the planner.
VolumeEstimate volume(const Body& body, const VolumeOptions& options, const WalkDescriptor* walk);

}  // namespace inandout
