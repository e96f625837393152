// Coordinate hit-and-run (Berbee et al. 1987), in sweeps that take each axis once.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "kernels/walks/shared/lines.hpp"

namespace inandout {
namespace {

/// The facets that a step meets, on average.
double crossings_per_axis(const Problem& problem) {
  double count = 0;
  for (std::size_t i = 0; i < problem.offsets.size(); ++i)
    count += static_cast<double>(std::ranges::count_if(
        problem.normals.subspan(i * problem.dimension, problem.dimension),
        [least = negligible_speed * problem.offsets[i]](double entry) { return std::abs(entry) > least; }));
  return count / std::max(problem.dimension, 1);
}

class Axes final : public Lines {
 public:
  explicit Axes(const Problem& problem) : Lines(problem), dimension_(problem.dimension) {
    shuffle_sweeps();
    // A listed crossing is read twice, and costs a little more.
    if (1.2 * crossings_per_axis(problem) < facets) {
      list_crossings();
    } else {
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
  void shuffle_sweeps() {
    // A prime, so that no thinning falls into step with the cycle.
    constexpr int sweeps = 251;
    std::mt19937_64 random;
    order.resize(count = sweeps * dimension_);
    for (auto sweep = order.begin(); sweep != order.end(); sweep += dimension_) {
      std::iota(sweep, sweep + dimension_, 0);
      std::shuffle(sweep, sweep + dimension_, random);
    }
  }

  void list_crossings() {
    starts.push_back(0);
    for (int j = 0; j < dimension_; ++j) {
      for (int i = 0; i < facets; ++i)
        if (std::abs(speed(i, j)) > negligible_speed) crossings.push_back({i, speed(i, j), 1 / speed(i, j)});
      starts.push_back(static_cast<int>(crossings.size()));
    }
    rows = AlignedVector<float>();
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
    .keeps = Laws::round_gaussian,
    .has_certificate = false,
    .preference = 3,
    .coordinates = Coordinates::slack,
    .step_size = StepSize::none,
    .has_trial_limit = false,
    .cost =
        [](const Problem& problem) {
          return chord_cost(problem, 1, crossings_per_axis(problem), std::pow(problem.dimension, 2) / 4);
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
