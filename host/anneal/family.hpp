#pragma once

#include <vector>

#include "host/prepare/prepared.hpp"
#include "inandout/schedule.hpp"
#include "kernels/batch.hpp"

namespace inandout {

/// The laws that a schedule passes through, as a function of its parameter.
class LawFamily {
 public:
  /// Refuses a target or a body that the schedule cannot serve.
  LawFamily(Schedule schedule, const ShapedTarget& target, bool uniform);

  Schedule schedule() const { return schedule_; }
  const ShapedTarget& target() const { return target_; }
  /// What the chains walk in: the body itself, or its lift.
  Problem problem() const;
  Stage stage(double parameter) const;
  /// The parameter of the target itself.
  double end() const { return schedule_ == Schedule::balls ? infinity : 0; }

  /// The parameter at which, without the body, a coordinate has about this standard deviation.
  double parameter_for(double spread) const;
  /// Of the law's density over all of space, in the frame.
  double log_free_integral(double parameter) const;

 private:
  void lift();

  Schedule schedule_;
  const ShapedTarget& target_;
  bool uniform_;
  ShapedTarget lifted_;
};

}  // namespace inandout
