#pragma once

#include "host/prepare/hull.hpp"
#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// A hull's inequalities as a region about its current point.
struct InequalityForm {
  Region region;
  std::vector<Limit> limits;  ///< for each label of the region
};

/// The room between the hull's point and the limit.
double slack_of(const Hull& hull, Limit limit);

/// Leaves out constant rows and, of parallel ones, all but the tightest.
InequalityForm inequality_form(const Hull& hull);

/// The variables as functions of the hull's coordinates.
HybridMatrix embedding_of(const Hull& hull);

}  // namespace inandout::prepare
