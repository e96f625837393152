#include "host/anneal/increments.hpp"

#include <algorithm>
#include <cmath>

namespace inandout {
namespace {

constexpr int least_moves = 4;
constexpr int most_moves = 256;
constexpr double moves_per_correlation_time = 4;

}  // namespace

void Increments::add(std::span<const double> values) {
  trace_.chains = static_cast<int>(values.size());
  trace_.values.insert(trace_.values.end(), values.begin(), values.end());
  // Only when the last estimate says that there may be enough, as each costs the square of the moves.
  if (!are_enough()) return;
  const Autocorrelations correlations(trace_, trace_.draws() - 2);
  spread_ = std::sqrt(correlations.variance(0));
  correlation_time_ = correlations.time(0);
}

bool Increments::are_enough() const {
  return !trace_.values.empty() &&
         trace_.draws() >=
             std::clamp<double>(moves_per_correlation_time * correlation_time_, least_moves, most_moves);
}

double Increments::length() const { return spread_ * std::sqrt(correlation_time_); }

double Increments::largest_excursion() const {
  const double mean = trace_.means(0, trace_.draws())[0];
  std::vector<double> gains(trace_.chains);
  double largest = 0;
  for (auto value = trace_.values.begin(); value != trace_.values.end();)
    for (double& gain : gains) {
      gain = std::max(gain + *value++ - mean, 0.0);
      largest = std::max(largest, gain);
    }
  return largest;
}

}  // namespace inandout
