// Chooses where a job runs.
#pragma once

#include <string>
#include <vector>

#include "host/common/progress.hpp"
#include "kernels/bodies/body.hpp"
#include "kernels/card.hpp"

namespace inandout {

struct Placement {
  std::vector<int> gpus;  ///< empty for the CPU
  std::vector<Card> cards;

  bool on_gpu() const { return !gpus.empty(); }
  /// As in "cpu (AVX2)" or "cuda:0 (NVIDIA H100), first of 2 GPUs".
  std::string name() const;
  /// The part of that in parentheses. Devices of one kind round alike.
  std::string kind() const;
};

/// What "auto" needs to know about a job.
struct Demand {
  double operations = 0;
  double bytes = 0;                ///< of the tables, and of chains that cannot pass through a GPU in waves
  const Oracle* oracle = nullptr;  ///< which a GPU must take too
  /// For a job that a GPU may be slower at: its seconds on a card, and on the CPU.
  std::function<double(const Card&)> gpu_seconds = nullptr;
  double cpu_seconds = 0;
};

/// Reads the device option. "auto" takes a GPU where the job repays starting one, and warns of each that it
/// passes over. A GPU that is named and cannot be used is an error, with the same explanation.
Placement choose_device(const std::string& device, const Demand& demand, const Progress& progress);

}  // namespace inandout
