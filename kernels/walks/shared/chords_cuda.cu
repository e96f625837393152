// Chord walks on the GPU: a thread to a chain.
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/runtime.cuh"
#include "kernels/walks/shared/lines.hpp"
// It follows the tables that it reads.
#include "kernels/walks/shared/chords-inl.hpp"

namespace inandout::cuda {
namespace {

constexpr int block_size = 64;
/// For each chain. Shared memory is faster only while enough warps fit in it.
constexpr std::size_t most_shared_floats = 128;

class ChordChain {
 public:
  INANDOUT_FN ChordChain(const Launch& launch, const ChordTables& tables, int chain, const ThreadArray& state)
      : noise(launch.stream, chain), launch_(launch), tables_(tables), chain_(chain), state_(state) {
    for (int j = 0; j < launch.dimension; ++j)
      point(j) = launch.points[static_cast<std::size_t>(chain) * launch.dimension + j];
  }

  INANDOUT_FN int size() const { return launch_.dimension; }
  INANDOUT_FN float& slack(int i) { return state_[i]; }
  INANDOUT_FN float& point(int j) { return state_[tables_.facets + tables_.couplings + j]; }

  INANDOUT_FN void refresh_slacks() {
    const std::size_t stride = round_up(launch_.dimension, 4);
    for (int i = 0; i < tables_.facets; ++i) {
      float height = 0;
      for (int j = 0; j < launch_.dimension; ++j) height += __ldg(tables_.rows + i * stride + j) * point(j);
      slack(i) = 1 - height;
    }
  }

  INANDOUT_FN void record(int draw) {
    for (int j = 0; j < launch_.dimension; ++j) record_coordinate(launch_, draw, chain_, j, point(j));
  }

  const ChainNoise noise;

 private:
  const Launch& launch_;
  const ChordTables& tables_;
  int chain_;
  ThreadArray state_;
};

template <template <class> class Pass, bool in_shared>
__global__ __launch_bounds__(block_size, 16) void kernel_chords(const Launch launch, const ChordTables tables,
                                                                float* scratch) {
  extern __shared__ float shared_state[];
  if (thread_index() >= static_cast<std::size_t>(launch.chains)) return;
  const int chain = static_cast<int>(thread_index());
  const int floats = tables.facets + tables.couplings + launch.dimension;
  ChordChain own(launch, tables, chain,
                 in_shared ? ThreadArray(shared_state, floats, threadIdx.x)
                           : ThreadArray(scratch, floats, thread_index()));
  run_chords<float, Pass>(launch, tables, own);
  launch.counters[chain].queries += static_cast<std::uint64_t>(launch.steps) * launch.draws;
}

class ChordWalker final : public Walker {
 public:
  explicit ChordWalker(std::shared_ptr<Lines> lines)
      : lines_(std::move(lines)),
        rows_(lines_->rows),
        speeds_(lines_->speeds),
        order_(lines_->order),
        starts_(lines_->starts),
        term_starts_(lines_->term_starts),
        crossings_(lines_->crossings),
        terms_(lines_->terms) {}

  void run(const Launch& launch) override {
    if (lines_->update(launch)) {
      directions_.assign(lines_->directions.data(), lines_->directions.size());
      speeds_.assign(lines_->speeds.data(), lines_->speeds.size());
    }
    const ChordTables tables{lines_->facets,    lines_->first,       lines_->count,  order_.data(),
                             rows_.data(),      directions_.data(),  speeds_.data(), starts_.data(),
                             crossings_.data(), term_starts_.data(), terms_.data(),  lines_->couplings};
    if (!launch.potential.uniform) return launch_pass<PotentialPass>(launch, tables);
    if (tables.crossings != nullptr) return launch_pass<SparsePass>(launch, tables);
    launch_pass<DensePass>(launch, tables);
  }

 private:
  template <template <class> class Pass>
  void launch_pass(const Launch& launch, const ChordTables& tables) {
    const std::size_t floats = tables.facets + tables.couplings + launch.dimension;
    Grid grid{static_cast<std::size_t>(launch.chains), block_size};
    if (floats > most_shared_floats)
      return launch_kernel(kernel_chords<Pass, false>, grid, launch, tables,
                           scratch_.reserve(grid.padded_threads() * floats));
    grid.shared_bytes = sizeof(float) * floats * block_size;
    launch_kernel(kernel_chords<Pass, true>, grid, launch, tables, nullptr);
  }

  std::shared_ptr<Lines> lines_;
  DeviceArray<float> rows_, directions_, speeds_, scratch_;
  DeviceArray<int> order_, starts_, term_starts_;
  DeviceArray<Crossing> crossings_;
  DeviceArray<HeightTerm> terms_;
};

}  // namespace

std::unique_ptr<Walker> make_chord_walker(std::shared_ptr<Lines> lines) {
  return std::make_unique<ChordWalker>(std::move(lines));
}

}  // namespace inandout::cuda
