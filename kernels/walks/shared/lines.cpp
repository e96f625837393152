#include "kernels/walks/shared/lines.hpp"

#include <cmath>
#include <numeric>

namespace inandout {

/// The negligible speeds of one facet may add up to this.
constexpr double most_left_out = 1e-4;

void Lines::list_terms(const Rows& matrix, std::size_t row, double offset) {
  const std::span<const double> entries = matrix.entries(row);
  double least = negligible_speed * offset;
  double left_out = 0;
  for (const double entry : entries) left_out += std::abs(entry) <= least ? std::abs(entry) : 0;
  if (left_out > most_left_out * offset) least = most_left_out * offset / static_cast<double>(entries.size());
  matrix.for_each_entry(row, [&](int axis, double entry) {
    if (std::abs(entry) > least) terms.push_back({axis, static_cast<float>(entry / offset)});
  });
  term_starts.push_back(static_cast<int>(terms.size()));
}

void Lines::list_crossings(const Problem& problem) {
  couplings = static_cast<int>(problem.coupling_rows().count());
  term_starts.push_back(0);
  for (int i = 0; i < facets; ++i) list_terms(problem.normal_rows(), i, problem.offsets[i]);
  for (int i = 0; i < couplings; ++i) list_terms(problem.coupling_rows(), i, 1);

  const auto for_each_term = [&](const auto& visit) {
    for (int i = 0; i < facets + couplings; ++i)
      for (int k = term_starts[i]; k < term_starts[i + 1]; ++k)
        visit(terms[k].axis + (i < facets ? 0 : problem.dimension),
              Crossing{i, terms[k].speed, 1 / terms[k].speed});
  };
  starts.resize(2 * problem.dimension + 1);
  for_each_term([&](int list, const Crossing& /*crossing*/) { ++starts[list + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  crossings.resize(terms.size());
  AlignedVector<int> ends = starts;
  for_each_term([&](int list, const Crossing& crossing) { crossings[ends[list]++] = crossing; });
}

}  // namespace inandout
