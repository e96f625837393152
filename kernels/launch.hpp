// The plain data that both back ends hand to their kernels.
#pragma once

#include <cstdint>
#include <limits>

#include "inandout/walk.hpp"

namespace inandout {

/// Walks of one family share a kernel.
enum class Family {
  trial,       ///< proposes points and asks the membership oracle: In-and-Out, ball, speedy
  trajectory,  ///< follows a path from facet to facet: billiard
  chord,       ///< draws a point on a line: coordinate, hit-and-run
};

constexpr Family family_of(Walk walk) {
  if (walk == Walk::billiard) return Family::trajectory;
  return walk == Walk::coordinate || walk == Walk::hit_and_run ? Family::chord : Family::trial;
}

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
  float step = 1;  ///< sqrt(h) for In-and-Out, the radius for ball and speedy, the billiard's trajectory time
  int max_trials = 1;  ///< N
};

/// How annealing changes the target.
struct Stage {
  float precision = 0;                                    ///< added to every coordinate's
  float slope = 1;                                        ///< multiplies the target's slope
  float radius = std::numeric_limits<float>::infinity();  ///< of a ball that cuts the body

  constexpr bool enclosed() const { return radius < std::numeric_limits<float>::infinity(); }
};

/// The target is exp(-slope . z - sum of precision z^2 / 2). Both arrays are padded with zeros.
struct Potential {
  const float* precision = nullptr;
  const float* slope = nullptr;
  float top_precision = 0;
  bool uniform = true;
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
  Walk walk = Walk::in_and_out;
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

/// The facets for the billiard. `stride` is the facet count, padded with facets that nothing can hit.
struct TrajectoryTables {
  int facets = 0;
  int stride = 0;
  const float* offsets = nullptr;
  const float* normals = nullptr;  ///< facets x dimension, rows padded to a multiple of 4
  const float* panels = nullptr;   ///< the normals again, in the back end's panels
  const float* gram = nullptr;  ///< facets x stride products of normals; null where that would be too large
};

/// A facet that a line meets.
struct Crossing {
  int facet;
  float speed;
  float slowness;  ///< 1 / speed
};

/// Lines shared by all chains. Step i of a launch takes turn (first + i) mod count.
struct ChordTables {
  int facets = 0;
  int first = 0;
  int count = 0;
  const int* order = nullptr;         ///< the line of each turn; null where turn i takes line i
  const float* rows = nullptr;        ///< the facets as rows . z <= 1, padded as the normals above
  const float* directions = nullptr;  ///< lines x dimension; null where line j is coordinate j
  const float* speeds = nullptr;      ///< lines x facets x 2: row . direction, and its reciprocal
  /// Where the coordinates meet few facets, these stand in for the three above: line j has the crossings from
  /// starts[j] up to starts[j + 1].
  const int* starts = nullptr;
  const Crossing* crossings = nullptr;
};

/// Writes one entry of `ChordTables::speeds`.
constexpr void store_speed(float speed, float* entry) {
  entry[0] = speed;
  entry[1] = speed == 0 ? 1e38F : 1 / speed;
}

constexpr int round_up(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

}  // namespace inandout
