// Coordinate hit-and-run and hit-and-run: a thread to a chain.
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/walker.hpp"
#include "kernels/tables.hpp"

namespace inandout::cuda {
namespace {

constexpr int block_size = 64;

class ChordChain {
 public:
  INANDOUT_FN ChordChain(const Leg& leg, const ChordTables& tables, int chain, const ThreadArray& state)
      : noise(leg.stream, chain), leg_(leg), tables_(tables), chain_(chain), state_(state) {
    for (int j = 0; j < leg.dimension; ++j)
      point(j) = leg.points[static_cast<std::size_t>(chain) * leg.dimension + j];
  }

  INANDOUT_FN int size() const { return leg_.dimension; }
  INANDOUT_FN float& slack(int i) { return state_[i]; }
  INANDOUT_FN float& point(int j) { return state_[tables_.facets + j]; }

  INANDOUT_FN void refresh_slacks() {
    const std::size_t stride = round_up(leg_.dimension, 4);
    for (int i = 0; i < tables_.facets; ++i) {
      float height = 0;
      for (int j = 0; j < leg_.dimension; ++j) height += __ldg(tables_.rows + i * stride + j) * point(j);
      slack(i) = 1 - height;
    }
  }

  INANDOUT_FN void record(int draw) {
    for (int j = 0; j < leg_.dimension; ++j) record_coordinate(leg_, draw, chain_, j, point(j));
  }

  const ChainNoise noise;

 private:
  const Leg& leg_;
  const ChordTables& tables_;
  int chain_;
  ThreadArray state_;
};

template <template <class> class Pass, bool in_shared>
__global__ __launch_bounds__(block_size, 16) void kernel_chords(const Leg leg, const ChordTables tables,
                                                                float* scratch) {
  extern __shared__ float shared_state[];
  if (thread_index() >= static_cast<std::size_t>(leg.chains)) return;
  const int chain = static_cast<int>(thread_index());
  const int floats = tables.facets + leg.dimension;
  ChordChain own(leg, tables, chain,
                 in_shared ? ThreadArray(shared_state, floats, threadIdx.x)
                           : ThreadArray(scratch, floats, thread_index()));
  run_chords<float, Pass>(leg, tables, own);
  leg.tallies[chain].queries += static_cast<std::uint64_t>(leg.steps) * leg.draws;
}

class ChordWalker final : public Walker {
 public:
  ChordWalker(const Problem& problem, Walk walk)
      : lines_(problem, walk),
        rows_(lines_.rows()),
        speeds_(lines_.speeds()),
        order_(lines_.order()),
        starts_(lines_.starts()),
        crossings_(lines_.crossings()) {}

  void launch(const Leg& leg) override {
    if (lines_.update(leg)) {
      directions_.assign(lines_.directions().data(), lines_.directions().size());
      speeds_.assign(lines_.speeds().data(), lines_.speeds().size());
    }
    ChordTables tables = lines_.tables();
    tables.order = order_.data();
    tables.rows = rows_.data();
    tables.directions = directions_.data();
    tables.speeds = speeds_.data();
    tables.starts = starts_.data();
    tables.crossings = crossings_.data();
    if (tables.crossings != nullptr) return launch_pass<SparsePass>(leg, tables);
    launch_pass<DensePass>(leg, tables);
  }

 private:
  template <template <class> class Pass>
  void launch_pass(const Leg& leg, const ChordTables& tables) {
    const std::size_t floats = tables.facets + leg.dimension;
    Grid grid{static_cast<std::size_t>(leg.chains), block_size};
    // Shared memory is faster only while enough warps fit in it.
    if (floats > 128)
      return cuda::launch(kernel_chords<Pass, false>, grid, leg, tables,
                          scratch_.reserve(grid.padded_threads() * floats));
    grid.shared_bytes = sizeof(float) * floats * block_size;
    cuda::launch(kernel_chords<Pass, true>, grid, leg, tables, nullptr);
  }

  Lines lines_;
  DeviceArray<float> rows_, directions_, speeds_, scratch_;
  DeviceArray<int> order_, starts_;
  DeviceArray<Crossing> crossings_;
};

}  // namespace

std::unique_ptr<Walker> make_chord_walker(const Problem& problem, Walk walk) {
  return std::make_unique<ChordWalker>(problem, walk);
}

}  // namespace inandout::cuda
