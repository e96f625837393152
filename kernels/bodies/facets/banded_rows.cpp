#include "kernels/bodies/facets/banded_rows.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/tables.hpp"

namespace inandout::cpu {

BandedRows::BandedRows(const Problem& problem, int band_height) {
  struct Row {
    int end;
    int begin;
    const double* entries;

    auto operator<=>(const Row&) const = default;
  };
  const std::vector<double> matrix = gauge_rows(problem);
  std::vector<Row> rows;
  for (std::size_t first = 0; first < matrix.size(); first += problem.dimension) {
    Row row{problem.dimension, 0, &matrix[first]};
    while (row.end > 0 && std::abs(row.entries[row.end - 1]) <= negligible_speed) --row.end;
    while (row.begin < row.end && std::abs(row.entries[row.begin]) <= negligible_speed) ++row.begin;
    if (row.end > 0) rows.push_back(row);
  }
  std::ranges::sort(rows);

  for (std::size_t top = 0; top < rows.size(); top += band_height) {
    const auto band = std::span(rows).subspan(top, std::min<std::size_t>(band_height, rows.size() - top));
    const int begin = std::ranges::min(band, {}, &Row::begin).begin;
    bands.push_back({begin, band.back().end - begin});
    for (int j = begin; j < band.back().end; ++j)
      for (int i = 0; i < band_height; ++i)
        values.push_back(i < std::ssize(band) ? static_cast<float>(band[i].entries[j]) : 0);
  }
}

}  // namespace inandout::cpu
