#pragma once

#include <algorithm>

#include "kernels/mirrors.hpp"

namespace inandout {

/// `stride` is the facet count, padded with facets that nothing can hit.
struct BilliardTables {
  int facets = 0;
  int stride = 0;
  const float* offsets = nullptr;
  const float* normals = nullptr;  ///< facets x dimension, rows padded to a multiple of 4
  const float* panels = nullptr;   ///< the normals again, in the back end's panels
  const float* gram = nullptr;     ///< facets x stride products of normals, or null
};

/// Past 256 MB a row comes from main memory, which is no faster than computing it unless d is large.
inline bool has_gram_matrix(const Problem& problem) {
  return problem.facets() <= std::max(8192, 16 * problem.dimension);
}

/// See kernels/mirrors.hpp.
template <class Memory>
class BilliardMirror {
 public:
  explicit BilliardMirror(const Problem& problem)
      : facets_(problem.facets()),
        stride_(round_up(std::max(facets_, 1), 16)),
        offsets_(padded<float>(problem.offsets, stride_, 1)),
        normals_(to_rows(problem.normals, problem.dimension, round_up(problem.dimension, 4))),
        panels_(to_panels<float>(problem.normals, problem.dimension, Memory::template panel_width<float>)),
        gram_(has_gram_matrix(problem) ? gram_matrix(problem, stride_) : AlignedVector<float>()) {}

  BilliardTables view() const {
    return {facets_, stride_, offsets_.data(), normals_.data(), panels_.data(), gram_.data()};
  }

 private:
  int facets_;
  int stride_;
  typename Memory::template Array<float> offsets_, normals_, panels_, gram_;
};

}  // namespace inandout
