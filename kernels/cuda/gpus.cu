#include "kernels/cuda/runtime.cuh"
#include "kernels/gpus.hpp"

namespace inandout {

int cuda_device_count(std::string& why_none) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  // With no driver at all, the runtime reports one that is too old.
  const bool absent = driver == 0 || status == cudaSuccess || status == cudaErrorNoDevice;
  why_none = absent ? "no NVIDIA GPU was found" : cudaGetErrorString(status);
  cudaGetLastError();
  return 0;
}

std::string gpu_name(int device) {
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, device), "querying the GPU");
  return "cuda:" + std::to_string(device) + " (" + properties.name + ")";
}

void select_gpu(int device) { cuda::check(cudaSetDevice(device), "selecting the GPU"); }

}  // namespace inandout
