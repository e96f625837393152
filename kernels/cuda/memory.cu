#include <thrust/device_vector.h>

#include "kernels/cuda/runtime.cuh"

namespace inandout::cuda {

std::shared_ptr<void> allocate_zeros(std::size_t bytes) {
  try {
    const auto storage = std::make_shared<thrust::device_vector<char>>(bytes);
    return {storage, thrust::raw_pointer_cast(storage->data())};
  } catch (const std::bad_alloc&) {
    throw Error("the GPU is out of memory: " + std::to_string((bytes >> 20) + 1) +
                " MB more are needed, and " + std::to_string(free_bytes() >> 20) + " MB are free");
  }
}

}  // namespace inandout::cuda
