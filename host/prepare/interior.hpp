#pragma once

#include "host/prepare/hull.hpp"

namespace inandout::prepare {

struct InequalityForm;

struct Interior {
  bool exists = false;
  /// The sizes that `Hull::balance` takes, if the point is already the centre, so that the body is bounded.
  std::optional<std::vector<double>> sizes;
};

/// Finds all of a new hull's equalities, and moves its point inside.
Interior find_interior(Hull& hull, const Progress& progress, bool may_be_bounded = true);

/// About the hull's point, which must be inside. An unbounded body has no centre, so it gets a Gaussian
/// potential about the point.
InequalityForm form_inside(const Prepared& body, const Hull& hull);

/// Moves the point from inside to the centre, and returns the sizes that `Hull::balance` takes.
std::vector<double> centre_from_inside(const Prepared& body, Hull& hull, const Progress& progress);

}  // namespace inandout::prepare
