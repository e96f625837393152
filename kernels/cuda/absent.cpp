// Stands in for the CUDA back end in a build without it.
#include "inandout/error.hpp"
#include "kernels/batch.hpp"
#include "kernels/ceilings.hpp"

namespace inandout {

int cuda_device_count(std::string& why_none) {
  why_none = "this build has no CUDA back end";
  return 0;
}

std::unique_ptr<Batch> make_cuda_batch(const Problem& /*problem*/, const BatchSpec& /*spec*/,
                                       int /*device*/) {
  throw InputError("this build has no CUDA back end");
}

Ceilings measure_cuda_ceilings(int /*device*/) { throw InputError("this build has no CUDA back end"); }

}  // namespace inandout
