#include "kernels/cpu/map_back.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/tables.hpp"

namespace inandout::cpu {

MapBack::MapBack(const Problem& problem)
    : dimension(problem.dimension),
      facets(gauge_rows(problem)),
      screen(facets, dimension, negligible_speed),
      screen_errors(round_up(problem.facets(), SparsePanels<float>::width)),
      to_rows(problem.shift, problem.basis, problem.lower, problem.upper) {
  // A sum's rounding errors grow as the root of its length, and at worst as the length (Higham and Mary
  // 2019).
  const double rounding = 0x1p-24 * std::min(dimension + 4.0, 8 * std::sqrt(dimension)) + dither_reach;
  for (std::size_t i = 0; i < problem.offsets.size(); ++i) {
    double error = 0;
    for (const double entry : std::span(facets).subspan(i * dimension, dimension))
      error += std::abs(entry) * (std::abs(entry) > negligible_speed ? rounding : 1);
    screen_errors[i] = static_cast<float>(error);
  }
}

double MapBack::height(int facet, const double* point) const {
  return std::transform_reduce(point, point + dimension, &facets[static_cast<std::size_t>(facet) * dimension],
                               0.0);
}

}  // namespace inandout::cpu
