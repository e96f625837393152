#include "host/certify/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "host/common/options.hpp"
#include "inandout/error.hpp"

namespace inandout::certify {
namespace {

/// A long stride multiplies the warmness by this, and the phase then mixes down to `resting_warmness`.
constexpr double stride_ratio = 2.5;
constexpr double resting_warmness = 1.25;
/// The kernels count in doubles.
constexpr int most_count_bits = 52;

/// The last point of [low, high] at which `holds` does, for a property that holds at `low`.
double last_where(double low, double high, const auto& holds) {
  for (int halving = 0; halving < 64; ++halving) (holds((low + high) / 2) ? low : high) = (low + high) / 2;
  return low;
}

/// ln of the mean of exp(-a |z|^2 / 2) over the outer ball.
double log_ball_mean(int dimension, double radius, double precision) {
  const double shape = dimension / 2.0;
  const double x = precision * radius * radius / 2;
  // Here the ball holds all of the Gaussian but a share far below rounding.
  if (x > shape + 12 * std::sqrt(shape) + 60) return std::lgamma(shape + 1) - shape * std::log(x);
  double sum = 1;
  for (double term = 1, k = 1; term > 1e-17 * sum; ++k) sum += term *= x / (shape + k);
  return std::log(sum) - x;
}

/// The phases' precisions and warmness, which do not depend on the step size.
std::vector<Phase> cooling(int dimension, double radius, bool talk_schedule) {
  const auto log_mean = [&](double precision) { return log_ball_mean(dimension, radius, precision); };
  const auto next = [&](double a) {
    if (talk_schedule)
      return a * radius * radius <= 1 ? 0 : a / (1 + std::max(1.0 / dimension, 1 / (a * radius * radius)));
    const double goal = log_mean(a) + std::log(stride_ratio);
    return goal >= 0 ? 0 : last_where(0, a, [&](double b) { return log_mean(b) >= goal; });
  };
  std::vector<Phase> phases;
  double warmness = 1;
  for (double a = dimension; a > 0; a = phases.back().precision) {
    const double b = next(a);
    phases.push_back({b, 0, warmness * std::exp(log_mean(b) - log_mean(a))});
    warmness = std::min(phases.back().warmness, resting_warmness);
  }
  return phases;
}

/// The steps after which any two starts are within `tolerance` in total variation.
double steps_to_couple(double diameter, double h, double precision, double tolerance) {
  const double quantile = last_where(0, 6, [&](double x) { return std::erf(x) <= tolerance; });
  const double clock = diameter * diameter / (8 * quantile * quantile);
  const double by_contraction = std::ceil(
      precision > 0 ? std::log1p(precision * clock) / (2 * std::log1p(precision * h)) : clock / (2 * h));

  const double scale = std::pow((diameter + 25 * std::sqrt(h)) / std::numbers::pi, 2) / h;
  // Leaves room for the 1e-18 that each step adds, for as many steps as could be chosen.
  const double left = tolerance - 1e-18 * by_contraction;
  if (left <= 0) return by_contraction;
  return std::min(by_contraction, std::ceil(scale * std::log(4 / (std::numbers::pi * left))));
}

/// One step's chance of N misses, and its mean trials, from the target itself and without the factor q^(d/2).
/// Both are integrals over the distance from the body, taken as left sums, which err upward.
class StepBounds {
 public:
  StepBounds(int dimension, double h) {
    for (int i = 0; i < 4000; ++i) {
      const auto volume = [&](int at) { return std::pow(1 + 0.01 * at * std::sqrt(h), dimension); };
      shells_.push_back({std::erfc(0.01 * i / std::numbers::sqrt2) / 2, volume(i + 1) - volume(i)});
    }
  }

  double failure(double trials) const {
    const auto envelope = [&](double hit) {
      const double worst = std::min(hit, 1 / (trials + 1));
      return worst * std::exp(trials * std::log1p(-worst));
    };
    double sum = envelope(1);
    for (const Shell& shell : shells_) sum += envelope(shell.hit) * shell.volume;
    return sum;
  }

  double trials(double limit) const {
    double sum = 1;
    for (const Shell& shell : shells_) sum -= std::expm1(limit * std::log1p(-shell.hit)) * shell.volume;
    return sum;
  }

 private:
  struct Shell {
    double hit;  ///< bounds a trial's chance from there
    double volume;
  };
  std::vector<Shell> shells_;
};

double inflation(const Certificate& plan, const Phase& phase) {
  return std::pow(1 + phase.precision * plan.step_size, plan.dimension / 2.0);
}

/// Completes a plan whose phases and step size are set. Its queries are infinite if its counts are too large.
Certificate with_counts(Certificate plan) {
  plan.expected_queries = infinity;
  const double diameter = 2 * std::min(plan.outer_radius, plan.truncation_radius);
  const double last_goal = std::exp(plan.epsilon) * (1 - plan.failure) * (1 - plan.truncated_share);
  double iterations = 0;
  double exposure = 0;
  for (Phase& phase : plan.phases) {
    const double goal = phase.precision > 0 ? resting_warmness : last_goal;
    const double steps = phase.warmness <= goal ? 0
                                                : steps_to_couple(diameter, plan.step_size, phase.precision,
                                                                  (goal - 1) / phase.warmness);
    iterations += steps;
    if (!(iterations < std::ldexp(1, most_count_bits - 6))) return plan;
    phase.iterations = static_cast<std::int64_t>(steps);
    exposure += steps * phase.warmness * inflation(plan, phase);
  }
  plan.iterations = static_cast<std::int64_t>(iterations);

  // Each trial for the narrow Gaussian misses less than half the time.
  const StepBounds bounds(plan.dimension, plan.step_size);
  const auto exponents = std::views::iota(1, most_count_bits + 1);
  const auto bits = std::ranges::partition_point(exponents, [&](int exponent) {
    const double trials = std::ldexp(1, exponent);
    return std::exp2(-trials) + bounds.failure(trials) * exposure > plan.failure;
  });
  if (bits == exponents.end()) return plan;
  plan.max_trials = std::int64_t{1} << *bits;

  const double trials = bounds.trials(static_cast<double>(plan.max_trials));
  plan.expected_queries = 2;
  for (const Phase& phase : plan.phases)
    plan.expected_queries +=
        static_cast<double>(phase.iterations) * (1 + phase.warmness * (inflation(plan, phase) * trials - 1));
  return plan;
}

}  // namespace

void check_guarantee(const CertifyOptions& options) {
  check_options(options);
  if (!(std::exp(options.epsilon) * (1 - options.failure) > 1))
    throw InputError(fmt::format(
        "restarts after a failure probability of {} would alone use up epsilon = {}: make the failure "
        "probability less than {:.3g}",
        options.failure, options.epsilon, -0.5 * std::expm1(-options.epsilon)));
}

Certificate make_certificate(const Extent& extent, const CertifyOptions& options) {
  check_guarantee(options);
  Certificate plan;
  plan.epsilon = options.epsilon;
  plan.failure = options.failure;
  plan.talk_schedule = options.talk_schedule;
  plan.dimension = extent.dimension;
  plan.outer_radius = extent.outer_radius;
  if (extent.dimension == 0) return plan;

  Certificate best;
  best.expected_queries = infinity;
  // The share of epsilon that truncation may spend.
  for (const double share : {0.0, 0.125, 0.25, 0.5, 0.75}) {
    if (share > 0) {
      const double lost = -std::expm1(-share * (options.epsilon + std::log1p(-options.failure)));
      plan.truncated_share = lost;
      plan.truncation_radius =
          std::max(1.0, extent.rms_radius * std::min(1 / std::sqrt(lost), 1 - std::log(lost)));
      if (plan.truncation_radius >= extent.outer_radius) continue;
    }
    const double radius = std::min(plan.outer_radius, plan.truncation_radius);
    // No count could hold the steps across such a body, and its schedule alone would be long.
    if (!(radius < 1e7)) continue;
    plan.phases = cooling(plan.dimension, radius, plan.talk_schedule);
    for (int j = -24; j <= 8; ++j) {
      plan.step_size = std::exp2(j / 4.0) / plan.dimension / plan.dimension;
      if (Certificate next = with_counts(plan); next.expected_queries < best.expected_queries)
        best = std::move(next);
    }
  }
  if (best.expected_queries == infinity)
    throw InputError(fmt::format(
        "no plan certifies this body (dimension {}, outer radius {:.3g} times the inner one) with fewer than "
        "2^{} trials; allow a larger epsilon or failure probability, or sample without a certificate",
        extent.dimension, extent.outer_radius, most_count_bits));
  return best;
}

double typical_queries(const Certificate& plan) {
  if (plan.iterations == 0) return plan.expected_queries;
  return static_cast<double>(plan.iterations) *
         StepBounds(plan.dimension, plan.step_size).trials(static_cast<double>(plan.max_trials));
}

std::vector<PhaseRule<double>> phase_rules(const Certificate& plan) {
  const double narrow = 1 / std::sqrt(plan.dimension);
  std::vector<PhaseRule<double>> rules{{1, 0, narrow, 0, 0, narrow}};
  const double h = plan.step_size;
  for (const Phase& phase : plan.phases) {
    const double q = 1 + phase.precision * h;
    if (phase.iterations > 0)
      rules.push_back({static_cast<double>(phase.iterations), 1 / q, std::sqrt(h * (1 + q)) / q, 1 / (1 + q),
                       std::sqrt(h / (q * (1 + q))), std::sqrt(h / q)});
  }
  rules.push_back({0, 1, 0, 0, 0, 0});
  return rules;
}

}  // namespace inandout::certify
