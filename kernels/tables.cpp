#include "kernels/tables.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"

namespace inandout {

AlignedVector<float> to_rows(std::span<const double> matrix, int columns, int stride) {
  const std::size_t rows = matrix.size() / columns;
  AlignedVector<float> result(std::max<std::size_t>(rows, 1) * stride);
  for (std::size_t i = 0; i < rows; ++i) std::copy_n(&matrix[i * columns], columns, &result[i * stride]);
  return result;
}

std::vector<double> gauge_rows(const Problem& problem) {
  std::vector<double> rows(problem.normals.size());
  const Rows normals = problem.normal_rows();
  for (std::size_t i = 0; i < problem.offsets.size(); ++i)
    for (std::size_t k = normals.start(i), end = normals.start(i + 1); k < end; ++k)
      rows[k] = problem.normals[k] / problem.offsets[i];
  return rows;
}

AlignedVector<float> gram_matrix(const Problem& problem, int stride) {
  const int m = problem.facets();
  const int d = problem.dimension;
  const AlignedVector<float> rows = to_rows(problem.normals, d, d);
  AlignedVector<float> panels = to_panels<float>(problem.normals, d, cpu::group_size);
  panels.resize(static_cast<std::size_t>(stride) * d);
  AlignedVector<float> gram(static_cast<std::size_t>(m) * stride);
  constexpr int block = 48;
  const auto multiply = cpu::primitives().multiply;
  for_each_group(m, block, true, [&](std::size_t first) {
    multiply(&rows[first * d], std::min(block, m - static_cast<int>(first)), panels.data(), d, stride,
             &gram[first * stride]);
  });
  return gram;
}

Gauges::Gauges(const Problem& problem)
    : dimension_(problem.dimension),
      panels_(problem.normal_rows(), 0, problem.offsets),
      stride_(round_up(std::max(problem.facets(), 1), cpu::group_size)) {}

std::vector<float> Gauges::heights(std::span<const float> points) const {
  const std::size_t count = points.size() / dimension_;
  std::vector<float> rows(count * stride_);
  cpu::primitives().multiply_sparse(points.data(), static_cast<int>(count), dimension_, panels_, rows.data());
  return rows;
}

std::vector<float> Gauges::of(std::span<const float> points) const {
  std::vector<float> gauges(points.size() / dimension_);
  const std::size_t block = cpu::points_per_block(stride_);
  for_each_group(gauges.size(), block, true, [&](std::size_t first) {
    const std::size_t count = std::min(block, gauges.size() - first);
    const std::vector<float> rows = heights(points.subspan(first * dimension_, count * dimension_));
    for (std::size_t i = 0; i < count; ++i)
      gauges[first + i] = std::reduce(&rows[i * stride_], &rows[i * stride_] + stride_, 0.0F,
                                      [](float a, float b) { return std::max(a, b); });
  });
  return gauges;
}

}  // namespace inandout
