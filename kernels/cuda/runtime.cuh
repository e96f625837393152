// Checked calls, device memory and launches.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <string>

#include "inandout/error.hpp"
#include "kernels/aligned_vector.hpp"

namespace inandout::cuda {

inline constexpr const char* memory_remedy =
    "stop what else uses it, which nvidia-smi lists, or use another device";

/// The cause, and what to do about it.
std::string explain(cudaError_t status);

/// Clears a failure, or the next launch would be blamed for it.
inline void ignore(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
}

inline void check(cudaError_t status, const char* doing) {
  ignore(status);
  if (status != cudaSuccess) throw Error(std::string("CUDA failed while ") + doing + ": " + explain(status));
}

/// Throws unless the kernel was compiled for the current GPU.
template <class Kernel>
void require_kernel(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "querying the GPU");
  return device;
}

inline std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "querying the GPU");
  return free;
}

/// Owns something of the current GPU's, and releases it on that GPU. After a fatal error every call fails, so
/// a failure to release is ignored.
std::shared_ptr<void> adopt(void* resource, std::function<cudaError_t(void*)> release);

std::shared_ptr<void> allocate_zeros(std::size_t bytes);
[[noreturn]] void refuse_allocation(std::size_t bytes);

/// An array in device memory, which starts as zeros.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  explicit DeviceArray(std::size_t count) { reserve(count); }
  explicit DeviceArray(const AlignedVector<T>& host) { assign(host.data(), host.size()); }

  /// Makes room for `count` elements, and may lose the contents.
  T* reserve(std::size_t count) {
    if (count > capacity_) {
      *this = {};
      storage_ = allocate_zeros(count * sizeof(T));
      capacity_ = count;
    }
    return data();
  }

  void assign(const T* host, std::size_t count) {
    if (count > 0)
      check(cudaMemcpy(reserve(count), host, count * sizeof(T), cudaMemcpyHostToDevice),
            "copying to the GPU");
  }
  void copy_to(T* host, std::size_t count, std::size_t first = 0) const {
    check(cudaMemcpy(host, data() + first, count * sizeof(T), cudaMemcpyDeviceToHost),
          "running or copying from the GPU");
  }

  T* data() { return static_cast<T*>(storage_.get()); }
  const T* data() const { return static_cast<T*>(storage_.get()); }

 private:
  std::shared_ptr<void> storage_;
  std::size_t capacity_ = 0;
};

/// See kernels/mirrors.hpp.
struct DeviceMemory {
  template <class T>
  using Array = DeviceArray<T>;
  template <class T>
  static constexpr int panel_width = 512 / sizeof(T);
};

inline int device_attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()), "querying the GPU");
  return value;
}

struct Grid {
  std::size_t threads;  ///< at least this many in all
  int block;
  std::size_t shared_bytes = 0;

  unsigned blocks() const { return static_cast<unsigned>((threads + block - 1) / block); }
  std::size_t padded_threads() const { return static_cast<std::size_t>(blocks()) * block; }
};

template <class... Parameters, class... Arguments>
void launch_kernel(void (*kernel)(Parameters...), const Grid& grid, const Arguments&... arguments) {
  if (grid.shared_bytes > 48 * 1024)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
          "reserving shared memory");
  kernel<<<grid.blocks(), grid.block, grid.shared_bytes>>>(arguments...);
  check(cudaGetLastError(), "launching a kernel");
}

}  // namespace inandout::cuda
