#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/plan/planner.hpp"
#include "host/prepare/matrix.hpp"

namespace inandout {

/// A rounded body of any size whose uniform law is known exactly: a randomly rotated product of regular
/// simplices (with 2 d facets, a cube) or, with more facets than that, of regular polygons.
class KnownBody {
 public:
  /// `facets` must be above `dimension`.
  KnownBody(int dimension, int facets, std::uint64_t seed = 1);

  /// Its map back is the identity.
  const Frame& frame() const { return frame_; }
  Problem problem() const { return problem_of(frame_); }
  Polytope polytope() const;
  double log_volume() const { return log_volume_; }

  /// Independent uniform points.
  std::vector<float> exact_points(int count, std::uint64_t seed) const;

  /// The largest Kolmogorov-Smirnov distance, times the root of the sample size, over statistics that are
  /// U(0,1) for uniform points: gauge^d of the body, and the same and a marginal of its factors. Independent
  /// uniform points stay under `max_law_score` with a probability of 1 - 1e-5. A point outside gives
  /// infinity.
  double law_score(std::span<const float> points) const;

 private:
  struct Factor {
    int first_coordinate, dimension, first_facet, facets;

    bool is_simplex() const { return facets == dimension + 1; }
  };
  struct Turn {
    int first, second;
    double cosine, sine;
  };

  void add_factor(int dimension, int facets);
  void rotate(std::span<double> vector) const;

  Frame frame_;
  std::vector<Factor> factors_;
  std::vector<Turn> turns_;
  double log_volume_ = 0;
};

inline constexpr double max_law_score = 2.6;

}  // namespace inandout
