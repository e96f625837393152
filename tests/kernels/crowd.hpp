#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <memory>

#include "kernels/gpus.hpp"

namespace inandout::testing {

/// Takes all of a GPU's free memory but about `spared` bytes.
inline std::shared_ptr<void> crowd_out(std::size_t spared, int gpu = 0) {
  const GpuScope scope(gpu);
  std::size_t free = 0;
  std::size_t total = 0;
  void* taken = nullptr;
  EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  EXPECT_EQ(cudaMalloc(&taken, free - spared), cudaSuccess);
  return {taken, cudaFree};
}

}  // namespace inandout::testing
