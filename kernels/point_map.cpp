#include "kernels/point_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/primitives.hpp"
#include "kernels/tables.hpp"

namespace inandout {

template <class T>
SparsePanels<T>::SparsePanels(const Rows& matrix, double negligible, std::span<const double> divisors) {
  std::vector<int> places(matrix.width, -1);
  for (std::size_t first = 0; first < matrix.count(); first += width) {
    const auto for_each_entry = [&](const auto& visit) {
      for (std::size_t i = first; i < std::min(first + width, matrix.count()); ++i)
        matrix.for_each_entry(i, [&, divisor = divisors.empty() ? 1 : divisors[i]](int column, double value) {
          visit(i - first, column, value / divisor);
        });
    };
    for_each_entry([&](std::size_t /*lane*/, int column, double value) {
      if (std::abs(value) > negligible && std::exchange(places[column], 0) < 0) columns.push_back(column);
    });
    const std::span own(columns.begin() + starts.back(), columns.end());
    std::ranges::sort(own);
    for (int place = 0; const int column : own) places[column] = place++;
    values.resize(columns.size() * width);
    for_each_entry([&](std::size_t lane, int column, double value) {
      if (places[column] >= 0)
        values[(starts.back() + places[column]) * width + lane] = static_cast<T>(value);
    });
    for (const int column : own) places[column] = -1;
    starts.push_back(columns.size());
  }
}

template struct SparsePanels<float>;
template struct SparsePanels<double>;

PointMap::PointMap(std::span<const double> shift, const Rows& basis, std::span<const double> lower,
                   std::span<const double> upper)
    : variables(static_cast<int>(shift.size())),
      dimension(basis.width),
      basis(basis),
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
