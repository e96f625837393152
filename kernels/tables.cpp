#include "kernels/tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "kernels/cpu/kernels.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout {

AlignedVector<float> to_rows(std::span<const double> matrix, int columns, int stride) {
  const std::size_t rows = matrix.size() / columns;
  AlignedVector<float> result(std::max<std::size_t>(rows, 1) * stride);
  for (std::size_t i = 0; i < rows; ++i) std::copy_n(&matrix[i * columns], columns, &result[i * stride]);
  return result;
}

std::vector<double> gauge_rows(const Problem& problem) {
  std::vector<double> rows(problem.normals.size());
  for (std::size_t i = 0; i < problem.offsets.size(); ++i)
    for (std::size_t k = i * problem.dimension; k < (i + 1) * problem.dimension; ++k)
      rows[k] = problem.normals[k] / problem.offsets[i];
  return rows;
}

bool has_gram_matrix(int dimension, int facets) {
  // Past 256 MB a row comes from main memory, which is no faster than computing it unless d is large.
  return facets <= std::max(8192, 16 * dimension);
}

AlignedVector<float> gram_matrix(const Problem& problem, int stride) {
  const int m = problem.facets();
  const int d = problem.dimension;
  if (!has_gram_matrix(d, m)) return {};

  const AlignedVector<float> rows = to_rows(problem.normals, d, d);
  AlignedVector<float> panels = to_panels<float>(problem.normals, d, cpu::group_size);
  panels.resize(static_cast<std::size_t>(stride) * d);
  AlignedVector<float> gram(static_cast<std::size_t>(m) * stride);
  constexpr int block = 48;
  const auto multiply = cpu::kernels().multiply;
  parallel_for((m + block - 1) / block, [&](std::size_t index) {
    const std::size_t first = index * block;
    multiply(&rows[first * d], std::min(block, m - static_cast<int>(first)), d, panels.data(), d, stride,
             &gram[first * stride]);
  });
  return gram;
}

Gauges::Gauges(const Problem& problem)
    : dimension_(problem.dimension),
      stride_(round_up(std::max(problem.facets(), 1), cpu::group_size)),
      panels_(to_panels<float>(gauge_rows(problem), dimension_, cpu::group_size)) {}

std::vector<float> Gauges::heights(std::span<const float> points) const {
  const std::size_t count = points.size() / dimension_;
  std::vector<float> rows(count * stride_);
  cpu::kernels().multiply(points.data(), static_cast<int>(count), dimension_, panels_.data(), dimension_,
                          stride_, rows.data());
  return rows;
}

std::vector<float> Gauges::of(std::span<const float> points) const {
  std::vector<float> gauges(points.size() / dimension_);
  constexpr std::size_t block = 48;
  parallel_for((gauges.size() + block - 1) / block, [&](std::size_t index) {
    const std::size_t first = index * block;
    const std::size_t count = std::min(block, gauges.size() - first);
    const std::vector<float> rows = heights(points.subspan(first * dimension_, count * dimension_));
    for (std::size_t i = 0; i < count; ++i)
      gauges[first + i] = std::reduce(&rows[i * stride_], &rows[i * stride_] + stride_, 0.0F,
                                      [](float a, float b) { return std::max(a, b); });
  });
  return gauges;
}

std::int64_t count_crossings(const Problem& problem) {
  return std::ranges::count_if(gauge_rows(problem), [](double speed) {
    return std::abs(static_cast<float>(speed)) > negligible_speed;
  });
}

Lines::Lines(const Problem& problem, Walk walk)
    : dimension_(problem.dimension),
      rows_(to_rows(gauge_rows(problem), dimension_, round_up(dimension_, 4))) {
  tables_.facets = problem.facets();
  tables_.rows = rows_.data();
  if (walk != Walk::coordinate) return;
  shuffle_sweeps();
  // A listed crossing is read twice, and costs a little more.
  if (1.2 * static_cast<double>(count_crossings(problem)) < static_cast<double>(problem.normals.size())) {
    list_crossings();
  } else {
    tabulate_axes();
  }
}

// Swept in one fixed order, axes that share a facet pass mass only to their neighbours in that order, and
// long waves last for hundreds of sweeps. Any order keeps the law, so these need not depend on the run's
// seed.
void Lines::shuffle_sweeps() {
  // A prime, so that no thinning falls into step with the cycle.
  constexpr int sweeps = 251;
  std::mt19937_64 random;
  order_.resize(static_cast<std::size_t>(sweeps) * dimension_);
  for (auto sweep = order_.begin(); sweep != order_.end(); sweep += dimension_) {
    std::iota(sweep, sweep + dimension_, 0);
    std::shuffle(sweep, sweep + dimension_, random);
  }
  tables_.count = static_cast<int>(order_.size());
  tables_.order = order_.data();
}

void Lines::list_crossings() {
  const std::size_t stride = round_up(dimension_, 4);
  starts_.push_back(0);
  for (int j = 0; j < dimension_; ++j) {
    for (int i = 0; i < tables_.facets; ++i)
      if (const float speed = rows_[i * stride + j]; std::abs(speed) > negligible_speed)
        crossings_.push_back({i, speed, 1 / speed});
    starts_.push_back(static_cast<int>(crossings_.size()));
  }
  rows_ = AlignedVector<float>();
  tables_.rows = nullptr;
  tables_.starts = starts_.data();
  tables_.crossings = crossings_.data();
}

void Lines::tabulate_axes() {
  const std::size_t m = tables_.facets;
  speeds_.resize(2 * m * dimension_);
  for (int j = 0; j < dimension_; ++j)
    for (std::size_t i = 0; i < m; ++i)
      store_speed(rows_[i * round_up(dimension_, 4) + j], &speeds_[2 * (j * m + i)]);
  tables_.speeds = speeds_.data();
}

bool Lines::update(const Launch& launch) {
  if (launch.walk == Walk::coordinate) {
    tables_.first = static_cast<int>(launch.position % tables_.count);
    return false;
  }
  tables_.count = round_up(std::max(launch.steps * launch.draws, 1), cpu::group_size);
  directions_.resize(static_cast<std::size_t>(dimension_) * tables_.count);
  speeds_.resize(std::size_t{2} * tables_.facets * tables_.count);
  const auto fill_lines = cpu::kernels().fill_lines;
  parallel_for(tables_.count / cpu::group_size, [&](std::size_t group) {
    fill_lines(launch, rows_.data(), tables_.facets, static_cast<int>(group) * cpu::group_size,
               directions_.data(), speeds_.data());
  });
  tables_.directions = directions_.data();
  tables_.speeds = speeds_.data();
  return true;
}

}  // namespace inandout
