#pragma once

#include <string>

namespace inandout {

/// The number of usable GPUs; where that is 0, `why_none` says why.
int cuda_device_count(std::string& why_none);
/// As in "cuda:0 (NVIDIA H100)".
std::string gpu_name(int device);
/// Makes it the calling thread's GPU.
void select_gpu(int device);

}  // namespace inandout
