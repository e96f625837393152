#include <atomic>

#include "kernels/cuda/pinning.hpp"
#include "kernels/cuda/runtime.cuh"

namespace inandout::cuda {
namespace {

std::atomic<std::size_t> pinned = 0;

}  // namespace

std::size_t pinned_bytes() { return pinned; }

std::shared_ptr<void> try_to_pin(void* memory, std::size_t bytes) {
  const bool affordable = (pinned += bytes) <= pinning_budget;
  const std::shared_ptr<void> share(nullptr, [bytes](void* /*none*/) { pinned -= bytes; });
  if (!affordable) return nullptr;
  const cudaError_t status = cudaHostRegister(memory, bytes, cudaHostRegisterDefault);
  ignore(status);
  if (status != cudaSuccess) return nullptr;
  return adopt(memory, [share](void* locked) { return cudaHostUnregister(locked); });
}

}  // namespace inandout::cuda
