// The launchers of a trial rule on the GPU.
#pragma once

#include "kernels/bodies/facets/register_walker.cuh"
#include "kernels/bodies/facets/tile_walker.cuh"
#include "kernels/bodies/membership/rules.cuh"

namespace inandout::cuda {

template <template <class, bool> class Rule>
std::unique_ptr<Walker> make_facet_trial_walker(const Problem& problem) {
  if (registers::fit(problem)) return std::make_unique<registers::TrialWalker<Rule>>(problem);
  return std::make_unique<tiles::TrialWalker<Rule>>(problem);
}

/// For any body.
template <template <class, bool> class Rule>
std::unique_ptr<Walker> make_trial_walker(const Problem& problem) {
  return problem.oracle != nullptr ? problem.oracle->make_gpu_walker(membership_rule<Rule>())
                                   : make_facet_trial_walker<Rule>(problem);
}

}  // namespace inandout::cuda
