// The built-in bodies on the GPU.
#include "kernels/bodies/membership/kernels.cuh"
#include "kernels/bodies/norm_balls/norm_set.hpp"

namespace inandout {
namespace cuda {
namespace {

struct InNormSet {
  const NormBlock* blocks;
  int count;
  const double* matrix;
  const double* offsets;

  INANDOUT_FN bool operator()(Point w) const {
    return within_blocks(blocks, count, [&](int row) {
      const double* entries = matrix + static_cast<std::size_t>(row) * w.size();
      double value = offsets[row];
      for (int j = 0; j < w.size(); ++j) value = fma(__ldg(entries + j), w[j], value);
      return value;
    });
  }
};

class ResidentNormSet {
 public:
  explicit ResidentNormSet(const NormSet& set) : count_(static_cast<int>(set.blocks.size())) {
    blocks_.assign(set.blocks.data(), set.blocks.size());
    matrix_.assign(set.matrix.data(), set.matrix.size());
    offsets_.assign(set.offsets.data(), set.offsets.size());
  }

  InNormSet view() const { return {blocks_.data(), count_, matrix_.data(), offsets_.data()}; }

 private:
  int count_;
  DeviceArray<NormBlock> blocks_;
  DeviceArray<double> matrix_, offsets_;
};

}  // namespace
}  // namespace cuda

std::shared_ptr<const GpuMembership> norm_set_on_gpu(const NormSet& set) {
  return std::make_shared<cuda::CompiledMembership<cuda::ResidentNormSet, NormSet>>(set);
}

}  // namespace inandout
