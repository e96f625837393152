#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "inandout/control.hpp"
#include "inandout/target.hpp"
#include "inandout/walk.hpp"

namespace inandout {

/// Where a long run keeps its state. A run with the same body, options and seed that is given that state
/// back, on the same kind of device, ends exactly as the first would have.
class Checkpoints {
 public:
  virtual ~Checkpoints() = default;
  /// The state to go on from; empty to start afresh. The sink must then hold the rows that it held at the
  /// save.
  virtual std::string restored() = 0;
  virtual bool due() = 0;
  virtual void save(const std::string& state) = 0;
  /// Called before a fresh run's chains start. The job may have added to the body's preparation, which is the
  /// time to save the body.
  virtual void planned() {}
};

/// What sampling and volume estimation have in common.
struct RunOptions {
  Target target;
  Walk walk = Walk::automatic;
  int chains = 0;                     ///< 0 chooses from the job and the kind of device
  std::optional<std::uint64_t> seed;  ///< drawn at random, and reported, where not given
  std::string device = "auto";        ///< auto, cpu, cuda, or cuda: and a list of GPUs
  Control control;
  Checkpoints* checkpoints = nullptr;  ///< for one `draw` or `volume`
};

/// Wall-clock seconds, which add up to the run.
struct Seconds {
  double read = 0;
  double prepare = 0;
  double warmup = 0;
  double sample = 0;
  double write = 0;
};

/// What a run chose and how long it took.
struct RunReport {
  Walk walk = Walk::automatic;
  std::string device;
  std::uint64_t seed = 0;
  int chains = 0;
  int dimension = 0;
  Seconds seconds;
};

}  // namespace inandout
