// Hit-and-run (Smith 1984), with each step's direction shared by all the chains.
#include <algorithm>
#include <cmath>

#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"
#include "kernels/walks/shared/lines.hpp"

namespace inandout {
namespace {

using cpu::group_size;

class RandomDirections final : public Lines {
 public:
  explicit RandomDirections(const Problem& problem) : Lines(problem), gauges_(problem) {
    store_rows(problem);
  }

  bool update(const Launch& launch) override {
    count = round_up(std::max(launch.steps * launch.draws, 1), group_size);
    directions.resize(static_cast<std::size_t>(launch.dimension) * count);
    speeds.resize(std::size_t{2} * facets * count);
    for_each_group(count, group_size, true, [&](int first_line) { draw_group(launch, first_line); });
    return true;
  }

 private:
  void draw_group(const Launch& launch, std::size_t first_line) {
    const std::size_t d = launch.dimension;
    const std::span<float> drawn(&directions[first_line * d], group_size * d);
    // The stream belongs to the whole batch, however it is split, and here its chains stand for steps.
    Stream shared = launch.stream;
    shared.first_chain = first_line;
    std::uint32_t words[4][group_size];
    float normals[normals_per_block][group_size];
    for (std::size_t j = 0; j < d; ++j) {
      if (j % normals_per_block == 0)
        cpu::primitives().random_block(shared, launch.position, direction_block + j / normals_per_block,
                                       words[0], normals[0]);
      for (int line = 0; line < group_size; ++line)
        drawn[line * d + j] = normals[j % normals_per_block][line];
    }
    const std::vector<float> heights = gauges_.heights(drawn);
    const std::size_t stride = heights.size() / group_size;
    for (int line = 0; line < group_size; ++line)
      for (int i = 0; i < facets; ++i) store_speed(first_line + line, i, heights[line * stride + i]);
  }

  Gauges gauges_;
};

WalkCost cost(const Problem& problem) {
  const int d = problem.dimension;
  WalkCost cost = chord_cost(problem, d, problem.facets(), std::pow(d, 2));
  // Each step has its own row in a table that should stay in cache.
  cost.most_steps = 16 + 0x1p18 / (2.0 * problem.facets() + d);
  return cost;
}

}  // namespace

constexpr WalkDescriptor walks::hit_and_run{
    .id = Walk::hit_and_run,
    .needs = Query::facets,
    .keeps = Laws::uniform,
    .has_certificate = false,
    .preference = 0,
    .coordinates = Coordinates::rounded,
    .step_size = StepSize::none,
    .has_trial_limit = false,
    .cost = cost,
    .standard_parameters = no_parameters,
    .tune = leave_origin,
    .follow = nullptr,
    .on_cpu =
        [](const Problem& problem) {
          return cpu::make_chord_walker(std::make_shared<RandomDirections>(problem));
        },
    .on_gpu = INANDOUT_IF_CUDA([](const Problem& problem) {
      return cuda::make_chord_walker(std::make_shared<RandomDirections>(problem));
    })};

}  // namespace inandout
