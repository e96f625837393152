#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/leg.hpp"
#include "kernels/walker.hpp"
#include "kernels/weights.hpp"

namespace inandout {

/// A rounded body, normals z <= offsets with every offset at least 1, its target, and the map back
/// x = shift + basis z. Matrices are stored row by row. A batch copies what it needs.
struct Problem {
  int dimension = 0;
  std::span<const double> normals, offsets;
  std::span<const double> precision, slope;  ///< both empty for the uniform target
  std::span<const double> basis, shift, lower, upper;
  const Oracle* oracle = nullptr;  ///< where set, it alone decides membership, and must outlive the batch

  int facets() const { return static_cast<int>(offsets.size()); }
  int variables() const { return static_cast<int>(shift.size()); }
};

struct BatchSpec {
  Walk walk = Walk::in_and_out;
  int chains = 0;
  Stream stream;
  /// Called between launches, with the share of the current call that is done. It may throw.
  std::function<void(double)> poll;
};

/// Roughly the arithmetic in one query: a trial, a flight or a chord.
double operations_per_step(Walk walk, int dimension, int facets);

/// Independent chains of one walk, on one device. They start at the origin.
class Batch {
 public:
  virtual ~Batch() = default;

  Walk walk() const { return leg_.walk; }
  int chains() const { return leg_.chains; }
  int dimension() const { return leg_.dimension; }
  const Pace& pace() const { return leg_.pace; }

  void retarget(const Stage& stage) { leg_.stage = stage; }
  void set_pace(const Pace& pace) { leg_.pace = pace; }
  void set_purpose(Purpose purpose) { leg_.stream.purpose = purpose; }

  /// Every chain completes this many steps.
  void advance(std::int64_t steps) { run_in_legs(1, steps, nullptr); }

  /// Records every chain `draws` times, `thin` steps apart, and returns the rows in the user's variables,
  /// draw by draw. They stay valid during the next call, so that they can be written meanwhile.
  std::span<const double> draw(int draws, std::int64_t thin);

  /// Room for this many values in the device's memory.
  virtual std::shared_ptr<double> allocate(std::size_t values) const = 0;
  /// Copies the first values of the last `draw` there.
  virtual void copy_drawn(std::size_t values, double* to) const = 0;

  /// Carries every chain to the schedule's next law, and updates its weight.
  virtual void weigh(const Transition& step) = 0;
  virtual WeightSums weights() const = 0;

  /// The points of the first `count` chains, in the rounded body.
  virtual std::vector<float> read(int count) const = 0;
  /// Moves chain i to point i mod the number of points given, and sets its weight to 1.
  virtual void place(std::span<const float> points) = 0;
  /// All the work so far.
  virtual Tally tally() const = 0;
  /// Starts with "cpu" or "cuda".
  virtual std::string device() const = 0;

 protected:
  /// `operations_per_leg` bounds a launch, so that progress shows and an interruption is prompt.
  Batch(const Problem& problem, const BatchSpec& spec, double operations_per_leg);

  /// Fills in the pointers that only the back end knows, and runs the leg.
  virtual void run(Leg leg) = 0;
  /// Room on the device for this many points.
  virtual float* record_buffer(std::size_t points) = 0;
  /// Maps that buffer's points into the first or second of two host buffers.
  virtual std::span<const double> map_back(std::size_t points, int buffer) = 0;

 private:
  std::int64_t steps_per_leg() const;
  void run_in_legs(int draws, std::int64_t steps, float* record);

  Leg leg_;
  int facets_;
  double operations_per_leg_;
  std::function<void(double)> poll_;
  int buffer_ = 0;
};

std::unique_ptr<Batch> make_cpu_batch(const Problem& problem, const BatchSpec& spec);

/// The number of usable GPUs; where that is 0, `why_none` says why.
int cuda_device_count(std::string& why_none);
std::unique_ptr<Batch> make_cuda_batch(const Problem& problem, const BatchSpec& spec, int device);

}  // namespace inandout
