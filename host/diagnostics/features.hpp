#pragma once

#include <span>
#include <vector>

#include "host/diagnostics/trace.hpp"
#include "host/prepare/prepared.hpp"
#include "kernels/tables.hpp"

namespace inandout {

/// The variables that are not fixed, thinned evenly to at most `limit`.
std::vector<int> free_variables(const Frame& frame, std::size_t limit);

/// How far the variable moves along the longest unit step in the frame.
double spread_of(const Frame& frame, int variable);

/// The functions of a point that warm-up watches: rounded coordinates and the user's variables (a bounded
/// number of each), any `suspects`, their distances from their means, |z|^2 and, last of all, gauge^d.
class Features {
 public:
  /// Each row of `suspects` is a linear function.
  explicit Features(const Frame& frame, const Rows& suspects = {});

  /// `points` holds the chains' points, draw by draw.
  Trace trace(std::span<const float> points, int chains) const;
  /// The same in parts. This adds whole draws.
  void extend(Trace& trace, std::span<const float> points) const;
  /// Fills in the distances, once it has all its draws.
  void complete(Trace& trace) const { fill_distances(trace, linear_count()); }
  int count() const { return 2 * linear_count() + 2; }

 private:
  Features(const Frame& frame, const SparseRows& functions);
  void measure(const float* points, int count, float* features) const;
  int linear_count() const { return coordinates_ + variables_; }

  int dimension_;
  int coordinates_;
  int variables_;
  Gauges gauges_;
  SparsePanels<float> variable_panels_;
};

}  // namespace inandout
