#include "kernels/walks/shared/trials_cuda.cuh"
// The rule follows the back end's definitions.
#include "tests/walks/crank_nicolson/rule-inl.hpp"

namespace inandout::cuda {

std::unique_ptr<Walker> make_crank_nicolson_walker(const Problem& problem) {
  return make_facet_trial_walker<CrankNicolson>(problem);
}

}  // namespace inandout::cuda
