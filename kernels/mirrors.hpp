// Owners of the kernels' tables, in the memory of either back end.
//
// `Memory::Array<T>` is built from an AlignedVector<T> and has `data()`, which is null where it is empty.
// `Memory::panel_width<T>` is the number of rows in a panel.
#pragma once

#include <algorithm>

#include "kernels/map_tables.hpp"
#include "kernels/tables.hpp"

namespace inandout {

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
class TrajectoryMirror {
 public:
  explicit TrajectoryMirror(const Problem& problem)
      : facets_(problem.facets()),
        stride_(round_up(std::max(facets_, 1), 16)),
        offsets_(padded<float>(problem.offsets, stride_, 1)),
        normals_(to_rows(problem.normals, problem.dimension, round_up(problem.dimension, 4))),
        panels_(to_panels<float>(problem.normals, problem.dimension, Memory::template panel_width<float>)),
        gram_(gram_matrix(problem, stride_)) {}

  TrajectoryTables view() const {
    return {facets_, stride_, offsets_.data(), normals_.data(), panels_.data(), gram_.data()};
  }

 private:
  int facets_;
  int stride_;
  typename Memory::template Array<float> offsets_, normals_, panels_, gram_;
};

template <class Memory>
class MapMirror {
 public:
  explicit MapMirror(const Problem& problem)
      : sizes_{problem.dimension, problem.facets(), problem.variables()},
        facet_panels_(to_panels<double>(gauge_rows(problem), problem.dimension, width)),
        basis_panels_(to_panels<double>(problem.basis, problem.dimension, width)),
        shift_(padded<double>(problem.shift, round_up(problem.variables(), width))),
        lower_(padded<double>(problem.lower, round_up(problem.variables(), width))),
        upper_(padded<double>(problem.upper, round_up(problem.variables(), width))) {}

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
