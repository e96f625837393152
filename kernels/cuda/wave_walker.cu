// Runs chains that live on the host through a GPU, as many at a time as its memory holds.
#include <algorithm>
#include <vector>

#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/walker.hpp"
#include "kernels/mirrors.hpp"

namespace inandout::cuda {
namespace {

class WaveWalker final : public Walker {
 public:
  WaveWalker(const Problem& problem, std::unique_ptr<Walker> walker, int device)
      : walker_(std::move(walker)),
        potential_(problem),
        device_(device),
        chain_bytes_(working_bytes_per_chain(problem)),
        budget_(free_bytes() / 2) {}

  void run(const Launch& whole) override {
    const GpuScope scope(device_);
    const std::size_t d = whole.dimension;
    const std::size_t recorded = whole.record != nullptr ? whole.draws : 0;
    const std::size_t wave =
        std::max<std::size_t>(budget_ / (chain_bytes_ + sizeof(float) * d * recorded), 1);
    const std::size_t end = whole.first_of_slice(whole.slice + 1);
    for (std::size_t first = whole.first_of_slice(whole.slice); first < end; first += wave) {
      const std::size_t count = std::min(wave, end - first);
      points_.assign(whole.points + first * d, count * d);
      counters_.assign(whole.counters + first, count);
      Launch launch = whole;
      launch.chains = static_cast<int>(count);
      launch.stream.first_chain += first;
      launch.potential = potential_.view();
      launch.points = points_.data();
      launch.counters = counters_.data();
      launch.record = recorded > 0 ? record_.reserve(recorded * count * d) : nullptr;
      walker_->run(launch);

      points_.copy_to(whole.points + first * d, count * d);
      counters_.copy_to(whole.counters + first, count);
      for (std::size_t draw = 0; draw < recorded; ++draw)
        record_.copy_to(whole.record + (draw * whole.chains + first) * d, count * d, draw * count * d);
    }
  }

 private:
  std::unique_ptr<Walker> walker_;
  PotentialMirror<DeviceMemory> potential_;
  int device_;
  std::size_t chain_bytes_;
  std::size_t budget_;
  DeviceArray<float> points_, record_;
  DeviceArray<Counters> counters_;
};

}  // namespace

std::size_t working_bytes_per_chain(const Problem& problem) {
  // The billiard's scratch is the largest of any kernel's.
  return sizeof(Counters) +
         sizeof(float) * 4 * (round_up(problem.facets(), 16) + round_up(problem.dimension, 32));
}

std::unique_ptr<Walker> make_wave_walker(const Problem& problem, std::unique_ptr<Walker> walker, int device) {
  return std::make_unique<WaveWalker>(problem, std::move(walker), device);
}

}  // namespace inandout::cuda
