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

}  // namespace

std::vector<int> free_variables(const Frame& frame, std::size_t limit) {
  const auto basis = prepare::basis_of(frame);
  std::vector<int> all =
      prepare::indices_where(frame.variables(), [&](int variable) { return !basis.row(variable).isZero(0); });
  if (all.size() <= limit) return all;
  std::vector<int> chosen;
  for (std::size_t i = 0; i < limit; ++i) chosen.push_back(all[i * all.size() / limit]);
  return chosen;
}

double spread_of(const Frame& frame, int variable) {
  return prepare::basis_of(frame).row(variable).stableNorm();
}

Features::Features(const Frame& frame, std::span<const double> suspects)
    : dimension_(frame.dimension),
      coordinates_(std::min(frame.dimension, max_coordinates)),
      gauges_(facets_of(frame)) {
  std::vector<double> rows(suspects.begin(), suspects.end());
  const auto basis = prepare::basis_of(frame);
  for (const int variable : free_variables(frame, max_watched_variables)) {
    const double spread = spread_of(frame, variable);
    for (const double entry : basis.row(variable)) rows.push_back(entry / spread);
  }
  variables_ = static_cast<int>(rows.size() / dimension_);
  variable_panels_ = to_panels<float>(rows, dimension_, cpu::group_size);
}

void Features::measure(const float* points, int point_count, float* features) const {
  const int stride = round_up(variables_, cpu::group_size);
  std::vector<float> variables(static_cast<std::size_t>(point_count) * stride);
  cpu::primitives().multiply(points, point_count, variable_panels_.data(), dimension_, stride,
                             variables.data());
  const std::vector<float> gauges = gauges_.of({points, static_cast<std::size_t>(point_count) * dimension_});

  for (std::size_t i = 0; i < static_cast<std::size_t>(point_count);
       ++i, points += dimension_, features += count()) {
    for (int j = 0; j < coordinates_; ++j)
      features[j] = points[static_cast<std::size_t>(j) * dimension_ / coordinates_];
    std::copy_n(variables.data() + i * stride, variables_, features + coordinates_);
    features[count() - 2] = std::transform_reduce(points, points + dimension_, points, 0.0F);
    features[count() - 1] = std::pow(gauges[i], static_cast<float>(dimension_));
  }
}

Trace Features::trace(std::span<const float> points, int chains) const {
  const std::size_t total = points.size() / dimension_;
  Trace trace{chains, count(), std::vector<float>(total * count())};
  constexpr int block = 48;
  prepare::for_blocks(static_cast<Eigen::Index>(total), block, [&](std::size_t first, int size) {
    measure(&points[first * dimension_], size, &trace.values[first * count()]);
  });
  fill_distances(trace, linear_count());
  return trace;
}

}  // namespace inandout
