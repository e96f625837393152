// The plain data that both back ends hand to their kernels.
#pragma once

#include <cstdint>

#include "kernels/targets/quadratic.hpp"

namespace inandout {

enum class Purpose : std::uint32_t { pilot, warm_up, draw };

/// Philox4x32-10 is keyed by the seed. Its counter is
///   words 0 and 1: the position: one for each trial or step, never reused
///   word 2:        the chain
///   word 3:        bits 0-15 the block within the position, 16-19 the purpose, 20-31 the restart
struct Stream {
  std::uint64_t seed = 0;
  std::uint32_t first_chain = 0;
  Purpose purpose = Purpose::warm_up;
  std::uint32_t restart = 0;

  constexpr std::uint32_t last_word(std::uint32_t block) const {
    return block | static_cast<std::uint32_t>(purpose) << 16 | restart << 20;
  }
};

inline constexpr int normals_per_block = 8;
inline constexpr std::uint32_t second_vector_block = 0x4000;  ///< where a position's second vector starts
inline constexpr std::uint32_t direction_block = 0x8000;      ///< where the batch's shared direction starts
inline constexpr std::uint32_t scalar_block = 0xffff;         ///< a position's numbers that are no vector's

/// What a walk tunes.
struct StepParameters {
  float step = 1;      ///< a length in the rounded body, such as In-and-Out's sqrt(h)
  int max_trials = 1;  ///< in one step
};

/// Work done by one chain or summed over many.
struct Counters {
  std::uint64_t queries = 0;     ///< trials, reflections or chords
  std::uint64_t rejections = 0;  ///< steps that ended where they began

  constexpr Counters operator+(const Counters& other) const {
    return {queries + other.queries, rejections + other.rejections};
  }
  constexpr Counters operator-(const Counters& other) const {
    return {queries - other.queries, rejections - other.rejections};
  }
};

/// `draws` times, every chain completes `steps` steps and is then recorded.
struct Launch {
  Stream stream;
  std::uint64_t position = 0;
  StepParameters parameters;
  Stage stage;
  Potential potential;
  int steps = 0;
  int draws = 1;
  int chains = 0;
  int dimension = 0;
  float* points = nullptr;  ///< chains x dimension
  float* record = nullptr;  ///< draws x chains x dimension, or null
  Counters* counters = nullptr;
  /// A GPU's launch runs one of this many equal slices of the chains.
  int slices = 1;
  int slice = 0;
  int record_gap = 0;  ///< on a GPU, the chains of other slices that lie between two draws of the record

  constexpr int first_of_slice(int index) const {
    return static_cast<int>(static_cast<std::int64_t>(chains) * index / slices);
  }

  constexpr bool shaped() const { return !potential.uniform || stage.enclosed(); }
  constexpr bool curved() const { return !potential.uniform || stage.precision > 0; }

  /// A step uses at most this many positions.
  constexpr std::uint64_t positions_per_step() const { return parameters.max_trials; }
  constexpr std::uint64_t position_of(int draw) const {
    return position + positions_per_step() * steps * draw;
  }
};

/// One walk's kernel with its tables, on one device.
class Walker {
 public:
  virtual ~Walker() = default;
  /// The launch's pointers are the device's. On a GPU it need only be started.
  virtual void run(const Launch& launch) = 0;
};

constexpr int round_up(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

}  // namespace inandout
