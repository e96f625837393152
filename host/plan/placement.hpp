// Chooses where a job runs.
#pragma once

#include <string>
#include <vector>

#include "host/common/progress.hpp"
#include "host/prepare/prepared.hpp"
#include "kernels/card.hpp"

namespace inandout {

struct Placement {
  std::vector<int> gpus;  ///< empty for the CPU

  bool on_gpu() const { return !gpus.empty(); }
};

/// What "auto" needs to know about a job.
struct Demand {
  double operations = 0;
  const Frame* frame = nullptr;  ///< whose tables or oracle a GPU must take
  double chain_bytes = 0;        ///< of chains that cannot pass through it in waves
  /// For a job that a GPU may be slower at: its seconds on a card, and on the CPU.
  std::function<double(const Card&)> gpu_seconds = nullptr;
  double cpu_seconds = 0;
};

/// Reads the device option. "auto" takes a GPU where the job repays starting one, and warns of each that it
/// passes over. A GPU that is named and cannot be used is an error, with the same explanation.
Placement choose_device(const std::string& device, const Demand& demand, const Progress& progress);

}  // namespace inandout
