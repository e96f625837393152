#include <atomic>

#include "kernels/cuda/pinning.hpp"
#include "kernels/cuda/runtime.cuh"
#include "kernels/gpus.hpp"

namespace inandout {
namespace cuda {

std::shared_ptr<void> adopt(void* resource, std::function<cudaError_t(void*)> release) {
  return {resource, [device = current_device(), release = std::move(release)](void* owned) noexcept {
            try {
              const GpuScope scope(device);
              ignore(release(owned));
            } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it was lost with its GPU
            }
          }};
}

void refuse_allocation(std::size_t bytes) {
  throw Error("the GPU is out of memory: " + std::to_string((bytes >> 20) + 1) + " MB more are needed, and " +
              std::to_string(free_bytes() >> 20) + " MB are free; " + memory_remedy);
}

std::shared_ptr<void> allocate_zeros(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  ignore(status);
  if (status == cudaErrorMemoryAllocation) refuse_allocation(bytes);
  check(status, "allocating memory");
  auto owned = adopt(memory, cudaFree);
  check(cudaMemset(memory, 0, bytes), "clearing memory");
  return owned;
}

static std::atomic<std::size_t> pinned = 0;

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

}  // namespace cuda

void download(int device, std::span<const double> values, double* to) {
  const GpuScope scope(device);
  cuda::check(cudaMemcpy(to, values.data(), values.size_bytes(), cudaMemcpyDeviceToHost), "copying rows");
}

std::shared_ptr<double> duplicate(int device, std::span<const double> values) {
  const GpuScope scope(device);
  auto copy = std::static_pointer_cast<double>(cuda::allocate_zeros(values.size_bytes()));
  cuda::check(cudaMemcpy(copy.get(), values.data(), values.size_bytes(), cudaMemcpyDeviceToDevice),
              "copying rows");
  cuda::check(cudaStreamSynchronize(nullptr), "copying rows");
  return copy;
}

}  // namespace inandout
