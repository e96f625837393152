// Coordinate hit-and-run (Berbee et al. 1987), in sweeps that take every axis.
#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/sweep.hpp"
#include "kernels/walks/shared/lines.hpp"

namespace inandout {
namespace {

class Axes final : public Lines {
 public:
  explicit Axes(const Problem& problem) : Lines(problem), dimension_(problem.dimension) {
    const Sweep sweep(problem);
    shuffle_sweeps(sweep);
    // A listed crossing is read twice, and costs a little more.
    if (problem.is_sparse() || !problem.slope.empty() || 1.2 * sweep.crossings < facets) {
      list_crossings(problem);
    } else {
      store_rows(problem);
      tabulate_speeds();
    }
  }

  bool update(const Launch& launch) override {
    first = static_cast<int>(launch.position % count);
    return false;
  }

 private:
  float speed(std::size_t facet, int axis) const { return rows[facet * round_up(dimension_, 4) + axis]; }

  // Swept in one fixed order, axes that share a facet pass mass only to their neighbours in that order, and
  // long waves last for hundreds of sweeps. Any order keeps the law, so these need not depend on the run's
  // seed.
  void shuffle_sweeps(const Sweep& sweep) {
    // A prime, so that no thinning falls into step with the cycle; a smaller one where the list would be
    // large.
    const int sweeps = dimension_ <= 1 << 14 ? 251 : 13;
    std::mt19937_64 random;
    for (int k = 0; k < sweeps; ++k) {
      for (int axis = 0; axis < dimension_; ++axis) order.insert(order.end(), sweep.turns[axis], axis);
      std::shuffle(order.begin() + count, order.end(), random);
      count = static_cast<int>(order.size());
    }
  }

  void tabulate_speeds() {
    speeds.resize(std::size_t{2} * facets * dimension_);
    for (int j = 0; j < dimension_; ++j)
      for (int i = 0; i < facets; ++i) store_speed(j, i, speed(i, j));
  }

  int dimension_;
};

}  // namespace

constexpr WalkDescriptor walks::coordinate{
    .id = Walk::coordinate,
    .needs = Query::facets,
    .keeps = Laws::potential,
    .has_certificate = false,
    .preference = 3,
    .coordinates = Coordinates::slack,
    .step_size = StepSize::none,
    .has_trial_limit = false,
    .cost =
        [](const Problem& problem) {
          return chord_cost(problem, 1, Sweep(problem).crossings, std::pow(problem.dimension, 2) / 4);
        },
    .standard_parameters = no_parameters,
    .tune = leave_origin,
    .follow =
        [](Batch& batch, double /*variance*/, std::int64_t sweeps) {
          batch.advance(sweeps * batch.dimension());
          return sweeps * batch.dimension();
        },
    .on_cpu = [](const Problem& problem) { return cpu::make_chord_walker(std::make_shared<Axes>(problem)); },
    .on_gpu = INANDOUT_IF_CUDA(
        [](const Problem& problem) { return cuda::make_chord_walker(std::make_shared<Axes>(problem)); })};

}  // namespace inandout
