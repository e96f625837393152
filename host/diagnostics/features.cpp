#include "host/diagnostics/features.hpp"

#include <algorithm>
#include <numeric>

#include "host/plan/planner.hpp"
#include "host/prepare/matrix.hpp"
#include "kernels/primitives.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

constexpr int max_coordinates = 256;
constexpr int max_watched_variables = 1024;

SparseRows linear_functions(const Frame& frame, const Rows& suspects) {
  SparseRows functions(frame.dimension);
  for (std::size_t i = 0; i < suspects.count(); ++i) functions.add_row(suspects, i);
  for (const int variable : free_variables(frame, max_watched_variables))
    functions.add_row(frame.basis_rows(), variable, 1 / spread_of(frame, variable));
  return functions;
}

}  // namespace

std::vector<int> free_variables(const Frame& frame, std::size_t limit) {
  std::vector<int> all = prepare::indices_where(frame.variables(), [&](int variable) {
    return !prepare::view(frame.basis_rows().entries(variable)).isZero(0);
  });
  if (all.size() <= limit) return all;
  std::vector<int> chosen;
  for (std::size_t i = 0; i < limit; ++i) chosen.push_back(all[i * all.size() / limit]);
  return chosen;
}

double spread_of(const Frame& frame, int variable) {
  return prepare::view(frame.basis_rows().entries(variable)).stableNorm();
}

Features::Features(const Frame& frame, const Rows& suspects)
    : Features(frame, linear_functions(frame, suspects)) {}

Features::Features(const Frame& frame, const SparseRows& functions)
    : dimension_(frame.dimension),
      coordinates_(std::min(frame.dimension, max_coordinates)),
      variables_(static_cast<int>(functions.view().count())),
      gauges_(facets_of(frame)),
      variable_panels_(functions.view()) {}

void Features::measure(const float* points, int point_count, float* features) const {
  const int stride = round_up(variables_, cpu::group_size);
  std::vector<float> variables(static_cast<std::size_t>(point_count) * stride);
  cpu::primitives().multiply_sparse(points, point_count, dimension_, variable_panels_, variables.data());
  const std::vector<float> gauges = gauges_.of({points, static_cast<std::size_t>(point_count) * dimension_});

  for (std::size_t i = 0; i < static_cast<std::size_t>(point_count);
       ++i, points += dimension_, features += count()) {
    for (int j = 0; j < coordinates_; ++j)
      features[j] = points[static_cast<std::size_t>(j) * dimension_ / coordinates_];
    std::copy_n(variables.data() + i * stride, variables_, features + coordinates_);
    features[count() - 2] = std::transform_reduce(points, points + dimension_, points, 0.0F);
    // In high dimension a point that is outside by rounding alone would give a vast power.
    features[count() - 1] = std::pow(std::min(gauges[i], 1.0F), static_cast<float>(dimension_));
  }
}

Trace Features::trace(std::span<const float> points, int chains) const {
  Trace trace{chains, count(), {}};
  extend(trace, points);
  complete(trace);
  return trace;
}

void Features::extend(Trace& trace, std::span<const float> points) const {
  const std::size_t added = points.size() / dimension_;
  const std::size_t before = trace.points();
  trace.values.resize((before + added) * count());
  prepare::for_blocks(added, cpu::points_per_block(dimension_), [&](std::size_t first, int size) {
    measure(&points[first * dimension_], size, &trace.values[(before + first) * count()]);
  });
}

}  // namespace inandout
