#include "host/certify/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "inandout/error.hpp"

namespace inandout::certify {
namespace {

constexpr double least_chance = 1e-9;

/// Whether independent values in [0, 1], each with a mean of at most `allowed`, could average `seen`
/// (Hoeffding 1963, theorem 1).
bool is_plausible(double seen, double allowed, double count) {
  if (!(seen > allowed)) return true;
  const double divergence =
      seen * std::log(seen / allowed) + (seen < 1 ? (1 - seen) * std::log((1 - seen) / (1 - allowed)) : 0);
  return count * divergence < -std::log(least_chance);
}

}  // namespace

void Evidence::add(std::span<const double> points, int dimension, std::uint64_t failures) {
  rows_ += static_cast<double>(points.size()) / dimension;
  failures_ += static_cast<double>(failures);
  squared_norms_ += std::inner_product(points.begin(), points.end(), points.begin(), 0.0);
}

void Evidence::require_plausible(const Certificate& plan, const Extent& extent) const {
  if (!is_plausible(failures_ / (rows_ + failures_), plan.failure, rows_ + failures_))
    throw InputError(
        fmt::format("{} of {} certified chains failed, where the plan allows a share of {}: the body is not "
                    "convex, or its inner radius is wrong",
                    failures_, rows_ + failures_, plan.failure));

  const double largest = std::pow(std::min(plan.outer_radius, plan.truncation_radius), 2);
  const double allowed = std::exp(plan.epsilon) * extent.rms_radius * extent.rms_radius;
  if (!is_plausible(squared_norms_ / rows_ / largest, allowed / largest, rows_))
    throw InputError(
        fmt::format("the rms radius is wrong: that of {} certified rows is {:.3g} times as large", rows_,
                    std::sqrt(squared_norms_ / rows_) / extent.rms_radius));
}

}  // namespace inandout::certify
