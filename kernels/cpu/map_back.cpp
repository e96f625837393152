#include "kernels/cpu/map_back.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/tables.hpp"

namespace inandout::cpu {

template <class T>
SparsePanels<T>::SparsePanels(std::span<const double> matrix, int column_count, double negligible) {
  const std::size_t rows = matrix.size() / column_count;
  for (std::size_t first = 0; first < rows; first += width) {
    for (int j = 0; j < column_count; ++j) {
      T column[width] = {};
      bool needed = false;
      for (std::size_t i = first; i < std::min(first + width, rows); ++i) {
        column[i - first] = static_cast<T>(matrix[i * column_count + j]);
        needed |= std::abs(matrix[i * column_count + j]) > negligible;
      }
      if (!needed) continue;
      columns.push_back(j);
      values.insert(values.end(), column, column + width);
    }
    starts.push_back(columns.size());
  }
}

MapBack::MapBack(const Problem& problem)
    : dimension(problem.dimension),
      variables(problem.variables()),
      facets(gauge_rows(problem)),
      screen(facets, dimension, negligible_speed),
      screen_errors(round_up(problem.facets(), SparsePanels<float>::width)),
      basis(problem.basis, dimension, 0),
      shift(padded<double>(problem.shift, round_up(variables, SparsePanels<double>::width))),
      lower(padded<double>(problem.lower, static_cast<int>(shift.size()))),
      upper(padded<double>(problem.upper, static_cast<int>(shift.size()))) {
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
