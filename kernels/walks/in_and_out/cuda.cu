#include "kernels/walks/shared/trials_cuda.cuh"

namespace inandout::cuda {

std::unique_ptr<Walker> make_in_and_out_walker(const Problem& problem) {
  return make_trial_walker<InAndOut>(problem);
}

}  // namespace inandout::cuda
