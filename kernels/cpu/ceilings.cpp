#include "kernels/ceilings.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "kernels/aligned_vector.hpp"
#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"

namespace inandout {
namespace {

/// The best of some runs of `work` on every thread. On a busy host, short runs are the likeliest to go
/// undisturbed.
double runs_per_second(int runs, const std::function<void(std::size_t)>& work) {
  double best = 0;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    parallel_for(thread_count(), work);
    best =
        std::max(best, thread_count() /
                           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

Ceilings measure_cpu_ceilings() {
  // The operands fit in the first-level cache.
  constexpr int rows = 24;
  constexpr int depth = 120;
  constexpr int repeats = 2000;
  const AlignedVector<float> operands(rows * depth, 0.37F);
  Ceilings ceilings;
  ceilings.arithmetic =
      2.0 * rows * depth * cpu::group_size * repeats * runs_per_second(300, [&](std::size_t /*thread*/) {
        AlignedVector<float> out(rows * cpu::group_size);
        const auto multiply = cpu::primitives().multiply;
        for (int i = 0; i < repeats; ++i)
          multiply(operands.data(), rows, operands.data(), depth, cpu::group_size, out.data());
      });

  const std::size_t share = (std::size_t{256} << 20) / thread_count();
  const std::vector<char> from(share * thread_count(), 1);
  std::vector<char> to(from.size());
  ceilings.memory = 2.0 * static_cast<double>(share) * runs_per_second(20, [&](std::size_t thread) {
                      std::memcpy(&to[thread * share], &from[thread * share], share);
                    });
  return ceilings;
}

}  // namespace inandout
