// Owners of the kernels' tables, in the memory of either back end.
//
// `Memory::Array<T>` is built from an AlignedVector<T> and has `data()`, which is null where it is empty.
// `Memory::panel_width<T>` is the number of rows in a panel.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/map_tables.hpp"
#include "kernels/tables.hpp"

namespace inandout {

struct HostMemory {
  template <class T>
  using Array = AlignedVector<T>;
  template <class T>
  static constexpr int panel_width = 64 / sizeof(T);
};

template <class Memory>
class PotentialMirror {
 public:
  explicit PotentialMirror(const Problem& problem)
      : precision_(padded<float>(problem.precision, round_up(problem.dimension, 32))),
        slope_(padded<float>(problem.slope, round_up(problem.dimension, 32))),
        top_(problem.precision.empty() ? 0 : static_cast<float>(std::ranges::max(problem.precision))),
        uniform_(problem.precision.empty()) {}

  Potential view() const { return {precision_.data(), slope_.data(), top_, uniform_}; }

 private:
  typename Memory::template Array<float> precision_, slope_;
  float top_;
  bool uniform_;
};

template <class Memory>
class MatrixMirror {
 public:
  explicit MatrixMirror(const Rows& rows)
      : values_(rows.is_sparse()
                    ? AlignedVector<double>(rows.values.begin(), rows.values.end())
                    : to_panels<double>(rows.values, rows.width, Memory::template panel_width<double>)),
        starts_(copy_of(rows, &Pattern::starts)),
        columns_(copy_of(rows, &Pattern::columns)) {}

  const double* values() const { return values_.data(); }
  PatternView pattern() const { return {starts_.data(), columns_.data()}; }

 private:
  template <class T>
  static AlignedVector<T> copy_of(const Rows& rows, std::vector<T> Pattern::* part) {
    if (!rows.is_sparse()) return {};
    return {(rows.pattern->*part).begin(), (rows.pattern->*part).end()};
  }

  typename Memory::template Array<double> values_;
  typename Memory::template Array<std::size_t> starts_;
  typename Memory::template Array<int> columns_;
};

template <class Memory>
class MapMirror {
 public:
  explicit MapMirror(const Problem& problem)
      : dimension_(problem.dimension),
        facet_count_(problem.facets()),
        variables_(problem.variables()),
        facets_({gauge_rows(problem), problem.dimension, problem.normal_pattern}),
        basis_(problem.basis_rows()),
        shift_(padded<double>(problem.shift, round_up(problem.variables(), width))),
        lower_(padded<double>(problem.lower, round_up(problem.variables(), width), -HUGE_VAL)),
        upper_(padded<double>(problem.upper, round_up(problem.variables(), width), HUGE_VAL)) {}

  MapTables view() const {
    return {dimension_,    facet_count_,  variables_,    facets_.values(),  basis_.values(),
            shift_.data(), lower_.data(), upper_.data(), facets_.pattern(), basis_.pattern()};
  }

 private:
  static constexpr int width = Memory::template panel_width<double>;
  int dimension_, facet_count_, variables_;
  MatrixMirror<Memory> facets_, basis_;
  typename Memory::template Array<double> shift_, lower_, upper_;
};

}  // namespace inandout
