#pragma once

#include "host/prepare/hull.hpp"

namespace inandout::prepare {

/// How far each bound of a polytope may move to make up for a solver's noise. That noise is relative for
/// large numbers and absolute for those under 1; a body that is smaller than 1 throughout sets its own scale.
class Allowance {
 public:
  /// `extent` bounds the size of the variables in the body, where that is known.
  Allowance(const Polytope& polytope, double tolerance, double extent = infinity);

  double tolerance() const { return tolerance_; }
  /// The size of a variable under which noise is absolute.
  double floor() const { return floor_; }
  /// The largest coefficient in the quantity's sum.
  double scale_of(int quantity) const { return scales_[quantity]; }

  double of(Limit limit) const { return tolerance_ * size_of(limit); }
  /// The least tolerance at which the bounds could close the conflict's gap between them.
  double needed_for(const Conflict& conflict) const;

 private:
  double size_of(Limit limit) const;

  std::vector<Range> ranges_;
  std::vector<double> scales_;
  double tolerance_;
  double floor_;
};

}  // namespace inandout::prepare
