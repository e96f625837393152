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
class MapMirror {
 public:
  explicit MapMirror(const Problem& problem)
      : sizes_{problem.dimension, problem.facets(), problem.variables()},
        facet_panels_(to_panels<double>(gauge_rows(problem), problem.dimension, width)),
        basis_panels_(to_panels<double>(problem.basis, problem.dimension, width)),
        shift_(padded<double>(problem.shift, round_up(problem.variables(), width))),
        lower_(padded<double>(problem.lower, round_up(problem.variables(), width), -HUGE_VAL)),
        upper_(padded<double>(problem.upper, round_up(problem.variables(), width), HUGE_VAL)) {}

  MapTables view() const {
    return {sizes_.dimension,     sizes_.facets, sizes_.variables, facet_panels_.data(),
            basis_panels_.data(), shift_.data(), lower_.data(),    upper_.data()};
  }

 private:
  static constexpr int width = Memory::template panel_width<double>;
  MapTables sizes_;
  typename Memory::template Array<double> facet_panels_, basis_panels_, shift_, lower_, upper_;
};

}  // namespace inandout
