// The certified kernels on the GPU, for any oracle. A thread owns a chain, or one trial of a long step.
#pragma once

#include <type_traits>

#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/runtime.cuh"
#include "kernels/walks/certified/walker.hpp"

namespace inandout::cuda {

INANDOUT_FN double select(bool when, double yes, double no) { return when ? yes : no; }
INANDOUT_FN double multiply_add(double a, double b, double c) { return fma(a, b, c); }

}  // namespace inandout::cuda

#include "kernels/walks/certified/rule-inl.hpp"

namespace inandout::cuda {

inline constexpr int certified_block_size = 64;

/// The calling thread's first double in a scratch buffer. Its next ones are `warp_size` apart.
INANDOUT_FN double* own_doubles(double* scratch, int doubles_per_thread) {
  return scratch + thread_index() / warp_size * warp_size * doubles_per_thread + threadIdx.x % warp_size;
}

/// The storage of rule-inl.hpp. A thread's share of the scratch has its centre, its proposal, and then
/// whatever room its oracle asks for.
class CertifiedThread {
 public:
  static constexpr int doubles_for(int dimension) { return dimension + round_up(dimension, 2); }

  INANDOUT_FN CertifiedThread(const CertifiedLaunch& launch, double* scratch, int oracle_doubles)
      : phases_(launch.phases.data()),
        dimension_(launch.dimension),
        data_(own_doubles(scratch, doubles_for(dimension_) + oracle_doubles)) {}

  INANDOUT_FN double& centre(int j) const { return data_[j * warp_size]; }
  INANDOUT_FN double& proposal(int j) const { return data_[(dimension_ + j) * warp_size]; }
  INANDOUT_FN double* oracle_room() const { return data_ + doubles_for(dimension_) * warp_size; }
  INANDOUT_FN PhaseRule<double> rule(double phase) const { return phases_[static_cast<int>(phase)]; }

  INANDOUT_FN void fill_proposal(const Stream& stream, double row, double position) const {
    for (int j = 0; j < dimension_; j += precise_normals_per_block) {
      const auto bits =
          philox(stream.seed, static_cast<std::uint64_t>(position), static_cast<std::uint32_t>(row),
                 stream.last_word(j / precise_normals_per_block));
      fill_pair(j, bits.word[0], bits.word[1]);
      if (j + 2 < dimension_) fill_pair(j + 2, bits.word[2], bits.word[3]);
    }
  }

 private:
  INANDOUT_FN void fill_pair(int j, std::uint64_t low, std::uint64_t high) const {
    const std::uint64_t word = high << 32 | low;
    const double radius = sqrt(-2 * log((static_cast<double>(word) + 0.5) * 0x1p-64));
    double sine = 0;
    double cosine = 0;
    sincospi(static_cast<double>(static_cast<std::int64_t>(word * angle_multiplier)) * 0x1p-63, &sine,
             &cosine);
    proposal(j) = radius * cosine;
    proposal(j + 1) = radius * sine;
  }

  const PhaseRule<double>* phases_;
  int dimension_;
  double* data_;
};

/// Threads past the last chain have no steps left, but stay for their warp's votes.
template <class Oracle>
__global__ __launch_bounds__(certified_block_size, 4) void kernel_certified_walk(const CertifiedLaunch launch,
                                                                                 int ticks, double* scratch,
                                                                                 const Oracle oracle) {
  const std::size_t index = thread_index();
  const bool real = index < launch.chains.size();
  CertifiedThread own(launch, scratch, oracle.room());
  ChainProgress<double> chain = real ? launch.chains.data()[index] : ChainProgress<double>{};
  double* centre = launch.centres.data() + (real ? index * launch.dimension : 0);
  for (int j = 0; j < launch.dimension; ++j) own.centre(j) = real ? centre[j] : 0;
  run_certified(launch, ticks, chain, own, oracle);
  if (!real) return;
  launch.chains.data()[index] = chain;
  for (int j = 0; j < launch.dimension; ++j) centre[j] = own.centre(j);
}

/// Each warp takes one range after another. A thread stops once a lower-numbered trial is known to hit.
template <class Oracle>
__global__ __launch_bounds__(certified_block_size,
                             4) void kernel_certified_search(const CertifiedLaunch launch,
                                                             const TrialRange* ranges, std::size_t count,
                                                             std::uint32_t* first_hits, double* scratch,
                                                             const Oracle oracle) {
  CertifiedThread own(launch, scratch, oracle.room());
  const std::size_t warps = static_cast<std::size_t>(gridDim.x) * (certified_block_size / warp_size);
  for (std::size_t index = thread_index() / warp_size; index < count; index += warps) {
    const TrialRange range = ranges[index];
    const ChainProgress<double>& chain = launch.chains.data()[range.chain];
    const double spread = own.rule(chain.phase).retry_spread;
    for (int j = 0; j < launch.dimension; ++j)
      own.centre(j) = launch.centres.data()[static_cast<std::size_t>(range.chain) * launch.dimension + j];
    const volatile std::uint32_t& first_hit = first_hits[range.chain];
    for (std::uint32_t trial = range.begin + threadIdx.x % warp_size; trial < range.end && trial < first_hit;
         trial += warp_size)
      if (const auto answer = propose(launch, chain.row, chain.position + trial, spread, own, oracle);
          answer.inside || answer.refutes)
        atomicMin(first_hits + range.chain, trial);
    __syncwarp();
  }
}

/// `Source::view()` is the oracle: a `bool(const CertifiedThread&)` that needs `room()` doubles a thread.
template <class Source>
class GpuCertifiedWalker final : public CertifiedWalker {
 public:
  explicit GpuCertifiedWalker(Source source) : source_(std::move(source)) {}

  void walk(const CertifiedLaunch& launch, int ticks) override {
    const Grid grid{launch.chains.size(), certified_block_size};
    launch_kernel(kernel_certified_walk<View>, grid, upload(launch), ticks, scratch(launch, grid),
                  source_.view());
    chains_.copy_to(launch.chains.data(), launch.chains.size());
    centres_.copy_to(launch.centres.data(), launch.centres.size());
  }

  void search(const CertifiedLaunch& launch, std::span<const TrialRange> ranges,
              std::span<std::uint32_t> first_hits) override {
    const std::size_t resident = std::size_t{512} * device_attribute(cudaDevAttrMultiProcessorCount);
    const Grid grid{std::min(ranges.size() * warp_size, resident), certified_block_size};
    ranges_.assign(ranges.data(), ranges.size());
    first_hits_.assign(first_hits.data(), first_hits.size());
    launch_kernel(kernel_certified_search<View>, grid, upload(launch), ranges_.data(), ranges.size(),
                  first_hits_.data(), scratch(launch, grid), source_.view());
    first_hits_.copy_to(first_hits.data(), first_hits.size());
  }

 private:
  using View = decltype(std::declval<const Source&>().view());

  CertifiedLaunch upload(CertifiedLaunch launch) {
    phases_.assign(launch.phases.data(), launch.phases.size());
    chains_.assign(launch.chains.data(), launch.chains.size());
    centres_.assign(launch.centres.data(), launch.centres.size());
    launch.phases = {phases_.data(), launch.phases.size()};
    launch.chains = {chains_.data(), launch.chains.size()};
    launch.centres = {centres_.data(), launch.centres.size()};
    return launch;
  }

  double* scratch(const CertifiedLaunch& launch, const Grid& grid) {
    return scratch_.reserve(grid.padded_threads() *
                            (CertifiedThread::doubles_for(launch.dimension) + source_.view().room()));
  }

  Source source_;
  DeviceArray<PhaseRule<double>> phases_;
  DeviceArray<ChainProgress<double>> chains_;
  DeviceArray<double> centres_, scratch_;
  DeviceArray<TrialRange> ranges_;
  DeviceArray<std::uint32_t> first_hits_;
};

/// A matrix in panels of this many rows is multiplied by a thread's vector with one pass for each panel.
inline constexpr int thread_panel_width = 8;

/// Calls consume(row, product) for each row of the matrix, and for the rows of zeros that pad it.
template <class Entry, class Consumer>
INANDOUT_FN void thread_multiply(const double* panels, int rows, int depth, Entry entry, Consumer consume) {
  const auto* pairs = reinterpret_cast<const double2*>(panels);
  for (int first = 0; first < rows; first += thread_panel_width) {
    double sums[thread_panel_width] = {};
#pragma unroll 2
    for (int j = 0; j < depth; ++j) {
      const double value = entry(j);
      INANDOUT_UNROLL
      for (int i = 0; i < thread_panel_width; i += 2) {
        const double2 column = __ldg(pairs++);
        sums[i] = fma(column.x, value, sums[i]);
        sums[i + 1] = fma(column.y, value, sums[i + 1]);
      }
    }
    INANDOUT_UNROLL
    for (int i = 0; i < thread_panel_width; ++i) consume(first + i, sums[i]);
  }
}

}  // namespace inandout::cuda
