// Checked calls, device memory and launches.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <string>

#include "inandout/error.hpp"
#include "kernels/aligned_vector.hpp"

namespace inandout::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed too
  throw Error(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

inline std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "querying the GPU");
  return free;
}

/// Thrust's storage, behind one function so that only one file pays for compiling it.
std::shared_ptr<void> allocate_zeros(std::size_t bytes);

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
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "querying the GPU");
  check(cudaDeviceGetAttribute(&value, which, device), "querying the GPU");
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
void launch(void (*kernel)(Parameters...), const Grid& grid, const Arguments&... arguments) {
  if (grid.shared_bytes > 48 * 1024)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
          "reserving shared memory");
  kernel<<<grid.blocks(), grid.block, grid.shared_bytes>>>(arguments...);
  check(cudaGetLastError(), "launching a kernel");
}

}  // namespace inandout::cuda
