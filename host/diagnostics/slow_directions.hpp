#pragma once

#include <span>
#include <vector>

#include "host/diagnostics/trace.hpp"

namespace inandout {

/// A search needs more points than it has dimensions. So past this many, it sees a sketch of each point,
/// whose entries are sums of neighbouring coordinates. That keeps long waves; narrow directions must be
/// listed.
inline constexpr int most_searched_dimensions = 8192;
int sketched_dimension(int dimension);
/// Appends the sketches of points that are stored one after another.
void add_sketches(Trace& trace, std::span<const float> points, int dimension);

/// Searches for the linear functions in which chains mix most slowly. A sum of many variables can be all but
/// frozen while each of them looks well mixed, so no fixed list of functions will do.
class SlowDirections {
 public:
  /// Of the guesses, which are linear functions row by row, the first few start the search.
  SlowDirections(int dimension, std::span<const double> guesses = {});

  /// Searches in the even chains, and returns the trace of what it found in the odd ones, where chance has no
  /// reason to look slow. The features of `points` are the coordinates. A single chain is cut in two.
  Trace search(const Trace& points);

  /// The slowest so far, in pairs. The next search starts from them: a direction stands out best among
  /// draws that are too close together, and is hard to find again among those that are nearly far enough.
  const std::vector<double>& slowest() const { return slowest_; }

 private:
  int dimension_;
  std::vector<double> slowest_;
};

}  // namespace inandout
