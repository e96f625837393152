// All that the host knows of a walk. Each walk's folder defines one descriptor.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "inandout/walk.hpp"
#include "kernels/bodies/body.hpp"

namespace inandout {

class Batch;

/// The frame that suits a walk, for the uniform target.
enum class Coordinates {
  rounded,
  aligned,  ///< turned so that the facets' matrix has many zeros
  slack,    ///< the slacks of d facets, where that pays. The walk moves along one axis a step
};

/// What `SampleOptions::step_size` means, beside `StepParameters::step`.
enum class StepSize { none, length, variance };

/// Rough figures for one problem. They depend on no timing, so that a seed fixes a run.
struct WalkCost {
  double step_operations = 0;   ///< with one trial, or with a step of up to `plain_step`
  double steps_per_sample = 0;  ///< in the rounded frame
  double plain_step = std::numeric_limits<double>::infinity();  ///< a longer one costs more in proportion
  double most_steps = std::numeric_limits<double>::infinity();  ///< in one launch

  /// Operations a second on an H100, in the walk's slowest case in docs/benchmark.md, rounded down.
  double h100_rate = 0;
  int threads_per_chain = 1;  ///< on a GPU
  int setup_steps = 0;        ///< a launch costs this many steps before it takes one
  double table_bytes = 0;

  // The benchmark sets these beside a device's ceilings.
  double products_per_query = 0;  ///< operations, in the products with the facets alone
  double products_per_step = 0;   ///< on top of those of its queries
  double bytes_per_query = 0;     ///< that a chain moves for itself alone, through cache or memory
  bool on_tensor_cores = false;   ///< on a GPU, where each product then takes three
};

/// A field that is left out is a compile error.
struct WalkDescriptor {
  Walk id;
  Query needs;
  Laws keeps;
  bool has_certificate;
  /// `auto` takes the walk with the highest preference that serves the job. One with 0 must be asked for.
  int preference;
  Coordinates coordinates;
  StepSize step_size;
  bool has_trial_limit;

  WalkCost (*cost)(const Problem& problem);
  /// Good in a rounded body, and found by formula, so that a benchmark does the same work on every device.
  StepParameters (*standard_parameters)(int dimension);
  /// Moves the chains off the origin, and sets the parameters that cover the most ground. Those that are
  /// `given`, and not 0, are kept.
  void (*tune)(Batch& batch, int facets, const StepParameters& given);
  /// For annealing: moves the chains about as far as their spread, tuning as it goes, and returns the steps
  /// that such a move takes. `sweeps` suit slack coordinates. Null where `keeps` is uniform.
  std::int64_t (*follow)(Batch& batch, double variance, std::int64_t sweeps);

  std::unique_ptr<Walker> (*on_cpu)(const Problem& problem);
  /// For the current GPU. Give it as INANDOUT_IF_CUDA(function).
  std::unique_ptr<Walker> (*on_gpu)(const Problem& problem);
};

#ifdef INANDOUT_WITH_CUDA
#define INANDOUT_IF_CUDA(function) function
#else
#define INANDOUT_IF_CUDA(function) nullptr
#endif

/// Declares a walk's launchers, which its cpu.cpp and cuda.cu define.
#define INANDOUT_DECLARE_LAUNCHERS(function)                \
  namespace cpu {                                           \
  std::unique_ptr<Walker> function(const Problem& problem); \
  }                                                         \
  namespace cuda {                                          \
  std::unique_ptr<Walker> function(const Problem& problem); \
  }

namespace walks {

#define INANDOUT_DECLARE(walk, name) extern const WalkDescriptor walk;
INANDOUT_FOR_EACH_WALK(INANDOUT_DECLARE)
#undef INANDOUT_DECLARE

#define INANDOUT_LIST(walk, name) &(walk),
inline constexpr std::array all{INANDOUT_FOR_EACH_WALK(INANDOUT_LIST)};
#undef INANDOUT_LIST

}  // namespace walks

/// Null for `Walk::automatic`.
constexpr const WalkDescriptor* descriptor_of(Walk walk) {
  return walk == Walk::automatic ? nullptr : walks::all.at(static_cast<std::size_t>(walk) - 1);
}

}  // namespace inandout
