// The lines of a walk that draws a point on a chord, shared by all its chains.
#pragma once

#include "kernels/tables.hpp"

namespace inandout {

/// A facet that a line meets.
struct Crossing {
  int facet;
  float speed;
  float slowness;  ///< 1 / speed
};

/// One term of a facet's height.
struct HeightTerm {
  int axis;
  float speed;
};

/// Step i of a launch takes turn (first + i) mod count.
struct ChordTables {
  int facets = 0;
  int first = 0;
  int count = 0;
  const int* order = nullptr;         ///< the line of each turn; null where turn i takes line i
  const float* rows = nullptr;        ///< the facets as rows . z <= 1, each padded to a multiple of 4
  const float* directions = nullptr;  ///< lines x dimension; null where line j is coordinate j
  const float* speeds = nullptr;      ///< lines x facets x 2: row . direction, and its reciprocal
  /// Where the coordinates meet few facets, these stand in for the three above: line j has the crossings from
  /// starts[j] up to starts[j + 1].
  const int* starts = nullptr;
  const Crossing* crossings = nullptr;
  /// The same entries, facet by facet.
  const int* term_starts = nullptr;
  const HeightTerm* terms = nullptr;
  /// The rows of the target's coupling are listed, and carried, after the facets. Line j has their crossings
  /// from starts[dimension + j] on.
  int couplings = 0;
};

/// Owns those tables on the host. Each is empty where its pointer is null.
struct Lines {
  explicit Lines(const Problem& problem) : facets(problem.facets()) {}
  virtual ~Lines() = default;

  /// Brings the lines up to date for this launch, and returns whether it drew new ones.
  virtual bool update(const Launch& launch) = 0;

  void store_rows(const Problem& problem) {
    rows = to_rows(gauge_rows(problem), problem.dimension, round_up(problem.dimension, 4));
  }

  /// For lines that are the axes.
  void list_crossings(const Problem& problem);

  void store_speed(std::size_t line, int facet, float speed) {
    speeds[2 * (line * facets + facet)] = speed;
    speeds[2 * (line * facets + facet) + 1] = speed == 0 ? 1e38F : 1 / speed;
  }

  int facets;
  int couplings = 0;
  int first = 0;
  int count = 0;
  AlignedVector<float> rows, directions, speeds;
  AlignedVector<int> order, starts, term_starts;
  AlignedVector<Crossing> crossings;
  AlignedVector<HeightTerm> terms;

 private:
  void list_terms(const Rows& matrix, std::size_t row, double offset);
};

/// A step moves this many coordinates, and meets this many facets.
inline WalkCost chord_cost(const Problem& problem, int coordinates, double facets, double steps_per_sample) {
  return {.step_operations = 10 * facets + 4 * coordinates + 100,
          .steps_per_sample = steps_per_sample,
          .h100_rate = 2e12,
          // A launch starts by working out its slacks.
          .setup_steps = problem.dimension / 2,
          .table_bytes = 3.0 * sizeof(float) * static_cast<double>(problem.normals.size()),
          .products_per_query = 6 * facets,
          .bytes_per_query = 2 * sizeof(float) * facets};
}

/// Chord walks have nothing to tune.
inline StepParameters no_parameters(int /*dimension*/) { return {}; }
inline void leave_origin(Batch& batch, int /*facets*/, const StepParameters& /*given*/) {
  batch.advance(batch.dimension());
}

namespace cpu {
std::unique_ptr<Walker> make_chord_walker(std::shared_ptr<Lines> lines);
}
namespace cuda {
std::unique_ptr<Walker> make_chord_walker(std::shared_ptr<Lines> lines);
}

}  // namespace inandout
