#include "kernels/cpu/map_back.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/tables.hpp"

namespace inandout::cpu {

MapBack::MapBack(const Problem& problem)
    : dimension(problem.dimension),
      facets(gauge_rows(problem)),
      pattern(problem.is_sparse() ? *problem.normal_pattern : Pattern()),
      screen(facet_rows(), negligible_speed),
      screen_errors(round_up(problem.facets(), SparsePanels<float>::width)),
      to_rows(problem.shift, problem.basis_rows(), problem.lower, problem.upper) {
  for (std::size_t i = 0; i < problem.offsets.size(); ++i) {
    const std::span<const double> entries = facet_rows().entries(i);
    const auto terms = static_cast<double>(entries.size());
    // A sum's rounding errors grow as the root of its length, and at worst as the length (Higham and Mary
    // 2019).
    const double rounding = 0x1p-24 * std::min(terms + 4, 8 * std::sqrt(terms)) + dither_reach;
    double error = 0;
    for (const double entry : entries)
      error += std::abs(entry) * (std::abs(entry) > negligible_speed ? rounding : 1);
    screen_errors[i] = static_cast<float>(error);
  }
}

double MapBack::height(int facet, const double* point) const {
  double sum = 0;
  facet_rows().for_each_entry(facet, [&](int column, double entry) { sum += entry * point[column]; });
  return sum;
}

}  // namespace inandout::cpu
