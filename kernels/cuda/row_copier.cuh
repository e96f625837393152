// Copies rows to the host beside the walks, on a stream of its own.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "kernels/cuda/pinning.hpp"
#include "kernels/cuda/runtime.cuh"

namespace inandout::cuda {

/// Host memory that is page-locked where it can be.
class HostRows {
 public:
  double* reserve(std::size_t count) {
    if (count > capacity_) {
      capacity_ = 0;
      lock_.reset();
      data_.reset();
      // Whole pages, as two locks cannot share one.
      constexpr std::size_t page = 4096;
      const std::size_t bytes = (count * sizeof(double) + page - 1) / page * page;
      data_.reset(static_cast<double*>(std::aligned_alloc(page, bytes)));
      if (!data_) throw std::bad_alloc();
      lock_ = try_to_pin(data_.get(), bytes);
      capacity_ = count;
    }
    return data_.get();
  }

 private:
  std::unique_ptr<double, void (*)(void*)> data_{nullptr, std::free};
  std::shared_ptr<void> lock_;
  std::size_t capacity_ = 0;
};

class RowCopier {
 public:
  RowCopier() {
    check(cudaEventCreateWithFlags(&ready_, cudaEventDisableTiming), "creating an event");
    event_owner_ =
        adopt(ready_, [](void* event) { return cudaEventDestroy(static_cast<cudaEvent_t>(event)); });
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
    stream_owner_ = adopt(stream_, drain);
  }

  /// Copies once the kernels launched so far are done. `rows` must not change until `finish` returns. A copy
  /// to memory that is not locked holds up the caller, so a long one calls `poll` on its way.
  void start(const double* rows, std::size_t count, const std::function<void()>& poll) {
    latest_ = 1 - latest_;
    copied_ = {buffers_[latest_].reserve(count), count};
    check(cudaEventRecord(ready_, nullptr), "ordering a copy");
    check(cudaStreamWaitEvent(stream_, ready_, 0), "ordering a copy");
    constexpr std::size_t piece = 1 << 24;
    for (std::size_t first = 0; first < count; first += piece) {
      if (first > 0) poll();
      check(cudaMemcpyAsync(&copied_[first], rows + first, sizeof(double) * std::min(piece, count - first),
                            cudaMemcpyDeviceToHost, stream_),
            "copying rows");
    }
  }

  /// The rows outlast the next copy.
  std::span<const double> finish() const {
    check(cudaStreamSynchronize(stream_), "running a walk or copying its rows");
    return copied_;
  }

 private:
  /// An interrupted run can leave a copy under way, which must end before its memory is freed.
  static cudaError_t drain(void* stream) {
    ignore(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)));
    return cudaStreamDestroy(static_cast<cudaStream_t>(stream));
  }

  HostRows buffers_[2];
  int latest_ = 0;
  std::span<double> copied_;
  cudaEvent_t ready_ = nullptr;
  cudaStream_t stream_ = nullptr;
  std::shared_ptr<void> event_owner_, stream_owner_;
};

}  // namespace inandout::cuda
