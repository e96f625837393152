#pragma once

#include "host/plan/planner.hpp"

namespace inandout {

/// As the public `sample`, by a walk that need not be in the list. Null leaves the choice to the planner.
Samples sample(const Body& body, std::int64_t rows, const SampleOptions& options, const WalkDescriptor* walk);

}  // namespace inandout
