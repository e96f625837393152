#pragma once

#include <span>

#include "host/diagnostics/trace.hpp"

namespace inandout {

/// What a stretch of the schedule would add to the ln weights of chains that stay at its start, move by move.
class Increments {
 public:
  /// One value for each chain.
  void add(std::span<const double> values);

  /// Whether the chains have moved often enough to show how long they take to forget an increment.
  bool are_enough() const;
  double spread() const { return spread_; }
  /// Crossed in n stages, the stretch adds a variance of length^2 / n to ln weight (Sivak and Crooks 2012).
  double length() const;
  /// The most that any chain gains on the mean over a run of its moves, as by lingering in a corner or a
  /// tail.
  double largest_excursion() const;

 private:
  Trace trace_{0, 1, {}};
  double spread_ = 0;
  double correlation_time_ = 1;
};

}  // namespace inandout
