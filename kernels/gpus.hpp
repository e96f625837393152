#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "kernels/card.hpp"

namespace inandout {

/// The number of GPUs that the driver offers; where that is 0, `why_none` says why.
int cuda_device_count(std::string& why_none);
/// Whether there is an NVIDIA driver, but one that cannot be used.
bool has_faulty_driver();
/// As in "cuda:0 (NVIDIA H100)".
std::string gpu_name(int device);
Card card_of(int device);
/// Throws an `Error` with the cause and the remedy, unless the GPU runs this build's kernels and has this
/// much memory free.
void require_usable(int device, std::size_t bytes);

/// Copies values that lie on a GPU: to the host's memory, or to new memory on that GPU.
void download(int device, std::span<const double> values, double* to);
std::shared_ptr<double> duplicate(int device, std::span<const double> values);

/// Makes a GPU the calling thread's for as long as it lives, and then puts the caller's back. All that
/// touches a GPU, down to freeing its memory, does so in one of these.
class GpuScope {
 public:
  explicit GpuScope(int device);
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();

 private:
  void restore() const;

  int device_ = 0;
  void* context_ = nullptr;
};

}  // namespace inandout
