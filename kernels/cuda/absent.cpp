// Stands in for the CUDA back end in a build without it.
#include "inandout/error.hpp"
#include "kernels/batch.hpp"
#include "kernels/bodies/norm_balls/norm_set.hpp"
#include "kernels/ceilings.hpp"

namespace inandout {

constexpr const char* no_cuda = "this build has no CUDA back end";

int cuda_device_count(std::string& why_none) {
  why_none = no_cuda;
  return 0;
}

bool has_faulty_driver() { return false; }
std::string gpu_name(int /*device*/) { throw InputError(no_cuda); }
Card card_of(int /*device*/) { throw InputError(no_cuda); }
void require_usable(int /*device*/, std::size_t /*bytes*/) { throw InputError(no_cuda); }
void download(int /*device*/, std::span<const double> /*values*/, double* /*to*/) {
  throw InputError(no_cuda);
}
std::shared_ptr<double> duplicate(int /*device*/, std::span<const double> /*values*/) {
  throw InputError(no_cuda);
}
GpuScope::GpuScope(int /*device*/) { throw InputError(no_cuda); }
GpuScope::~GpuScope() { restore(); }
void GpuScope::restore() const {
  static_cast<void>(device_);
  static_cast<void>(context_);
}
Ceilings measure_cuda_ceilings(int /*device*/) { throw InputError(no_cuda); }

std::unique_ptr<Batch> make_cuda_batch(const Problem& /*problem*/, const BatchSpec& /*spec*/,
                                       int /*device*/) {
  throw InputError(no_cuda);
}

std::unique_ptr<CertifiedWalker> make_cuda_certified_walker(const Problem& /*problem*/) {
  throw InputError(no_cuda);
}

std::shared_ptr<const GpuMembership> norm_set_on_gpu(const NormSet& /*set*/) { return nullptr; }

}  // namespace inandout
