#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/archive.hpp"
#include "kernels/dither.hpp"
#include "kernels/gpus.hpp"
#include "kernels/launch_policy.hpp"
#include "kernels/weights.hpp"

namespace inandout {

struct BatchSpec {
  const WalkDescriptor* walk = nullptr;
  int chains = 0;
  Stream stream;
  /// Called between launches, with the share of the current call that is done. It may throw.
  std::function<void(double)> poll;
};

/// Where one part of a batch puts its rows, among those of the others.
struct RowSpace {
  double* first = nullptr;
  std::size_t draw_stride = 0;
};

/// Independent chains of one walk, on one device. They start at the origin.
class Batch {
 public:
  virtual ~Batch() = default;

  const WalkDescriptor& walk() const { return *walk_; }
  int chains() const { return launch_.chains; }
  int dimension() const { return launch_.dimension; }
  const StepParameters& parameters() const { return launch_.parameters; }

  void retarget(const Stage& stage) { launch_.stage = stage; }
  void set_parameters(const StepParameters& parameters) { launch_.parameters = parameters; }
  void set_purpose(Purpose purpose) { launch_.stream.purpose = purpose; }

  /// Every chain completes this many steps.
  void advance(std::int64_t steps) { run_in_launches(1, steps, false); }

  /// Records every chain `draws` times, `thin` steps apart.
  void record(int draws, std::int64_t thin);
  /// Sends the record on its way to the host. The chains may move and record again meanwhile.
  virtual void start_map_back(const RowSpace& into) = 0;
  /// Waits for those rows, which are in the user's variables, draw by draw. They outlast the next map back,
  /// so that they can be written meanwhile. Where a space was given, they are there instead.
  virtual std::span<const double> finish_map_back() = 0;

  /// Room on the GPU for this many values; null where the rows are assembled on the host.
  virtual std::shared_ptr<double> allocate(std::size_t /*values*/) const { return nullptr; }
  /// Copies the first values of the last map back there.
  virtual void copy_drawn(std::size_t /*values*/, double* /*to*/) const {}

  /// Saves or loads all that decides the chains' future.
  void transfer(Archive& archive);

  /// Carries every chain to the schedule's next law, and updates its weight.
  virtual void weigh(const Transition& step) = 0;
  virtual WeightSums weights() const = 0;
  virtual std::vector<double> log_weights() const = 0;
  virtual void set_log_weights(std::span<const double> values) = 0;

  /// The points of the first `count` chains, in the rounded body.
  std::vector<float> read(int count) const { return read_draw(count, -1); }
  /// Those at one draw of the last record or, for -1, now.
  virtual std::vector<float> read_draw(int count, int draw) const = 0;
  /// Moves chain i to point i mod the number of points given, and sets its weight to 1.
  virtual void place(std::span<const float> points) = 0;
  /// All the work so far.
  virtual Counters counters() const = 0;
  /// Starts with "cpu" or "cuda", and names the kind in parentheses.
  virtual std::string device() const = 0;

  // The pieces of `advance` and `record`. They are public so that a batch can be made of others.

  /// Fills in the launch's pointers and starts it. Its draws are recorded from `first_draw` on, unless that
  /// is -1.
  virtual void run(const Launch& launch, int first_draw) = 0;
  /// Sets the number of draws in the record, and the dither of its map back.
  virtual void reserve_draws(int draws, const Dither& dither) = 0;
  const LaunchPolicy& policy() const { return policy_; }
  /// The launches that this launch needs.
  virtual int slices_for(const Launch& launch) const { return policy_.slices_for(launch, chains()); }

 protected:
  Batch(const Problem& problem, const BatchSpec& spec, const LaunchPolicy& policy);

  /// See `BatchSpec::poll`.
  void poll(double share) const {
    if (poll_) poll_(share);
  }

 private:
  void run_in_launches(int draws, std::int64_t steps, bool recorded);

  Launch launch_;
  const WalkDescriptor* walk_;
  bool has_oracle_;
  LaunchPolicy policy_;
  std::function<void(double)> poll_;
};

/// Rows in one record, times their width: enough to fill the CPU's cache, or to hide a GPU's latency.
constexpr std::int64_t values_per_block(bool on_gpu) { return on_gpu ? 1 << 22 : 1 << 18; }

/// As in "cpu (AVX2)".
std::string cpu_name();

std::unique_ptr<Batch> make_cpu_batch(const Problem& problem, const BatchSpec& spec);
/// Chains in the host's memory that another device's walker moves.
std::unique_ptr<Batch> make_host_batch(const Problem& problem, const BatchSpec& spec,
                                       std::unique_ptr<Walker> walker, std::string device,
                                       const LaunchPolicy& policy);

/// Chains that do not fit in the GPU's memory at once pass through it in waves.
std::unique_ptr<Batch> make_cuda_batch(const Problem& problem, const BatchSpec& spec, int device);

}  // namespace inandout
