// Facets that a trajectory seldom ends beyond are left out of it, and checked at its end. The trajectory is
// reversible for the target on the larger body, so rejecting an end outside the true one keeps the law
// (Metropolis et al. 1953), whichever facets are left out.
#pragma once

#include <vector>

#include "kernels/bodies/body.hpp"

namespace inandout {

/// Facets are left out only where a trajectory need follow at most this share of them.
inline constexpr double most_followed_share = 0.5;

/// The vectors are empty where every facet is followed.
struct FacetSplit {
  std::vector<double> normals, offsets;  ///< of the facets that are followed
  std::vector<double> checked;           ///< the others, as rows . z <= 1
  bool allows_gram = true;               ///< false for so few steps that a Gram matrix would not repay itself

  /// The larger body, which lasts as long as this and `whole`.
  Problem followed(Problem whole) const {
    if (offsets.empty()) return whole;
    whole.normals = normals;
    whole.offsets = offsets;
    return whole;
  }
};

/// Chooses by a short pilot on the CPU. Its seed is fixed, so every device, rank and resumed run gets the
/// same split from the problem alone.
FacetSplit split_facets(const Problem& problem);

namespace cpu {
std::unique_ptr<Walker> make_split_billiard(const Problem& whole, const FacetSplit& split);
}

}  // namespace inandout
