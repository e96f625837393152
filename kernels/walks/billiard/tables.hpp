#pragma once

#include <algorithm>

#include "kernels/mirrors.hpp"
#include "kernels/walks/billiard/screening.hpp"

namespace inandout {

/// Longer trajectories mix no better: on a simplex they mix worse.
inline constexpr float standard_trajectory_time = 1.8F;

/// `stride` is the facet count, padded with facets that nothing can hit.
struct BilliardTables {
  int facets = 0;
  int stride = 0;
  const float* offsets = nullptr;
  const float* normals = nullptr;         ///< facets x dimension, rows padded to a multiple of 4
  const float* panels = nullptr;          ///< the normals again, in the back end's panels
  const float* gram = nullptr;            ///< facets x stride products of normals, or null
  int checked = 0;                        ///< further facets, which only the end of a trajectory must meet
  const float* checked_panels = nullptr;  ///< their rows . z <= 1
};

/// Past 256 MB a row comes from main memory, which is no faster than computing it unless d is large.
constexpr int most_facets_with_gram(int dimension) { return std::max(8192, 16 * dimension); }

inline bool has_gram_matrix(const Problem& problem) {
  return problem.facets() <= most_facets_with_gram(problem.dimension);
}

/// See kernels/mirrors.hpp.
template <class Memory>
class BilliardMirror {
 public:
  /// `problem` is the one that the split follows.
  BilliardMirror(const Problem& problem, const FacetSplit& split)
      : facets_(problem.facets()),
        stride_(round_up(std::max(facets_, 1), 16)),
        offsets_(padded<float>(problem.offsets, stride_, 1)),
        normals_(to_rows(problem.normals, problem.dimension, round_up(problem.dimension, 4))),
        panels_(to_panels<float>(problem.normals, problem.dimension, Memory::template panel_width<float>)),
        gram_(split.allows_gram && has_gram_matrix(problem) ? gram_matrix(problem, stride_)
                                                            : AlignedVector<float>()),
        checked_(static_cast<int>(split.checked.size() / problem.dimension)),
        checked_panels_(split.checked.empty() ? AlignedVector<float>()
                                              : to_panels<float>(split.checked, problem.dimension,
                                                                 Memory::template panel_width<float>)) {}

  BilliardTables view() const {
    return {facets_,        stride_,      offsets_.data(), normals_.data(),
            panels_.data(), gram_.data(), checked_,        checked_panels_.data()};
  }

 private:
  int facets_;
  int stride_;
  typename Memory::template Array<float> offsets_, normals_, panels_, gram_;
  int checked_;
  typename Memory::template Array<float> checked_panels_;
};

}  // namespace inandout
