#include "kernels/walks/shared/trials_cuda.cuh"

namespace inandout::cuda {

std::unique_ptr<Walker> make_ball_walker(const Problem& problem) {
  return make_trial_walker<BallWalk>(problem);
}

}  // namespace inandout::cuda
