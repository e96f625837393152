#include "kernels/point_map.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/primitives.hpp"
#include "kernels/tables.hpp"

namespace inandout {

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

template struct SparsePanels<float>;
template struct SparsePanels<double>;

PointMap::PointMap(std::span<const double> shift, std::span<const double> basis,
                   std::span<const double> lower, std::span<const double> upper)
    : variables(static_cast<int>(shift.size())),
      dimension(shift.empty() ? 1 : static_cast<int>(basis.size() / shift.size())),
      basis(basis, dimension, 0),
      shift(padded<double>(shift, round_up(variables, SparsePanels<double>::width))),
      lower(padded<double>(lower, static_cast<int>(this->shift.size()), -HUGE_VAL)),
      upper(padded<double>(upper, static_cast<int>(this->shift.size()), HUGE_VAL)) {}

std::vector<double> PointMap::operator()(std::span<const double> points) const {
  const std::size_t count = points.size() / dimension;
  std::vector<double> rows(count * variables);
  cpu::primitives().map_points(*this, points.data(), static_cast<int>(count), rows.data());
  return rows;
}

}  // namespace inandout
