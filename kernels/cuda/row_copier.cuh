// Copies rows to the host beside the walks, on a stream of its own.
#pragma once

#include <span>

#include "kernels/cuda/runtime.cuh"

namespace inandout::cuda {

/// Page-locked host memory, which the GPU copies to several times faster.
class PinnedRows {
 public:
  double* reserve(std::size_t count) {
    if (count > capacity_) {
      void* memory = nullptr;
      check(cudaMallocHost(&memory, count * sizeof(double)), "allocating host memory");
      data_.reset(static_cast<double*>(memory));
      capacity_ = count;
    }
    return data_.get();
  }

 private:
  std::unique_ptr<double, cudaError_t (*)(void*)> data_{nullptr, cudaFreeHost};
  std::size_t capacity_ = 0;
};

class RowCopier {
 public:
  RowCopier() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    ready_.reset(event);
  }

  /// Copies once the kernels launched so far are done. `rows` must not change until `finish` returns.
  void start(const double* rows, std::size_t count) {
    std::swap(latest_, earlier_);
    copied_ = {latest_.reserve(count), count};
    check(cudaEventRecord(ready_.get(), nullptr), "ordering a copy");
    check(cudaStreamWaitEvent(stream_.get(), ready_.get(), 0), "ordering a copy");
    check(cudaMemcpyAsync(copied_.data(), rows, copied_.size_bytes(), cudaMemcpyDeviceToHost, stream_.get()),
          "copying rows");
  }

  /// The rows outlast the next copy.
  std::span<const double> finish() const {
    check(cudaStreamSynchronize(stream_.get()), "running a walk or copying its rows");
    return copied_;
  }

 private:
  /// An interrupted run can leave a copy under way, which must end before its memory is freed.
  static void drain(cudaStream_t stream) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }

  PinnedRows latest_, earlier_;
  std::span<double> copied_;
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> ready_{nullptr, cudaEventDestroy};
  std::unique_ptr<CUstream_st, void (*)(cudaStream_t)> stream_{nullptr, drain};
};

}  // namespace inandout::cuda
