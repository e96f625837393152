// Stands in for the certified and built-in oracle kernels in a build without CUDA.
#include "inandout/error.hpp"
#include "kernels/membership.hpp"

namespace inandout {

std::string select_gpu(int /*device*/) { throw InputError("this build has no CUDA back end"); }

std::unique_ptr<CertifiedWalker> make_cuda_certified_walker(std::span<const double> /*rows*/,
                                                            int /*dimension*/) {
  throw InputError("this build has no CUDA back end");
}

std::shared_ptr<const GpuMembership> norm_set_on_gpu(const NormSet& /*set*/) { return nullptr; }

}  // namespace inandout
