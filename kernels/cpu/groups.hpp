#pragma once

#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"

namespace inandout::cpu {

/// Calls run(first chain) for each group of `size` chains: in parallel, or else on the calling thread.
inline void for_each_group(std::size_t chains, int size, bool concurrent,
                           const std::function<void(int)>& run) {
  const std::size_t groups = (chains + size - 1) / size;
  const auto run_group = [&](std::size_t group) { run(static_cast<int>(group) * size); };
  if (concurrent) return parallel_for(groups, run_group);
  for (std::size_t group = 0; group < groups; ++group) run_group(group);
}

}  // namespace inandout::cpu
