#include "host/sample/features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/sample/setup.hpp"
#include "kernels/cpu/kernels.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

constexpr int max_coordinates = 256;
constexpr int max_watched_variables = 1024;

std::span<const double> basis_row(const Frame& frame, int variable) {
  return std::span(frame.basis)
      .subspan(static_cast<std::size_t>(variable) * frame.dimension, frame.dimension);
}

}  // namespace

std::vector<int> free_variables(const Frame& frame, std::size_t limit) {
  std::vector<int> all;
  for (int variable = 0; variable < frame.variables(); ++variable)
    if (std::ranges::any_of(basis_row(frame, variable), [](double entry) { return entry != 0; }))
      all.push_back(variable);
  if (all.size() <= limit) return all;
  std::vector<int> chosen;
  for (std::size_t i = 0; i < limit; ++i) chosen.push_back(all[i * all.size() / limit]);
  return chosen;
}

double spread_of(const Frame& frame, int variable) {
  // Scaled first, as squares of a user's units can overflow.
  const auto row = basis_row(frame, variable);
  double largest = 0;
  for (const double entry : row) largest = std::max(largest, std::abs(entry));
  double sum = 0;
  for (const double entry : row) sum += entry == 0 ? 0 : (entry / largest) * (entry / largest);
  return largest * std::sqrt(sum);
}

Features::Features(const Frame& frame)
    : dimension_(frame.dimension),
      coordinates_(std::min(frame.dimension, max_coordinates)),
      facets_(frame.facets()),
      facet_panels_(to_panels<float>(gauge_rows(facets_of(frame)), dimension_, cpu::group_size)) {
  std::vector<double> rows;
  for (const int variable : free_variables(frame, max_watched_variables)) {
    const double spread = spread_of(frame, variable);
    for (const double entry : basis_row(frame, variable)) rows.push_back(entry / spread);
    ++variables_;
  }
  variable_panels_ = to_panels<float>(rows, dimension_, cpu::group_size);
}

void Features::measure(const float* points, int point_count, float* features) const {
  const auto project = [&](const AlignedVector<float>& panels, int rows) {
    const int stride = round_up(rows, cpu::group_size);
    std::vector<float> products(static_cast<std::size_t>(point_count) * stride);
    cpu::kernels().multiply(points, point_count, dimension_, panels.data(), dimension_, stride,
                            products.data());
    return products;
  };
  const std::vector<float> variables = project(variable_panels_, variables_);
  const std::vector<float> heights = project(facet_panels_, facets_);

  for (std::size_t i = 0; i < static_cast<std::size_t>(point_count);
       ++i, points += dimension_, features += count()) {
    for (int j = 0; j < coordinates_; ++j)
      features[j] = points[static_cast<std::size_t>(j) * dimension_ / coordinates_];
    std::copy_n(variables.data() + i * round_up(variables_, cpu::group_size), variables_,
                features + coordinates_);
    const float* height = heights.data() + i * round_up(facets_, cpu::group_size);
    const float gauge =
        std::reduce(height, height + facets_, 0.0F, [](float a, float b) { return std::max(a, b); });
    features[count() - 2] = std::transform_reduce(points, points + dimension_, points, 0.0F);
    features[count() - 1] = std::pow(gauge, static_cast<float>(dimension_));
  }
}

Trace Features::trace(std::span<const float> points, int chains) const {
  const std::size_t total = points.size() / dimension_;
  Trace trace{chains, count(), std::vector<float>(total * count())};
  constexpr std::size_t block = 48;
  parallel_for((total + block - 1) / block, [&](std::size_t index) {
    const std::size_t first = index * block;
    measure(&points[first * dimension_], static_cast<int>(std::min(block, total - first)),
            &trace.values[first * count()]);
  });

  // A move to the opposite side decorrelates a coordinate but not its distance from the middle.
  const std::vector<double> means = trace.means(0, trace.draws());
  for (std::size_t point = 0; point < total; ++point) {
    float* features = &trace.values[point * count()];
    for (int f = 0; f < linear_count(); ++f)
      features[linear_count() + f] = std::abs(features[f] - static_cast<float>(means[f]));
  }
  return trace;
}

}  // namespace inandout
