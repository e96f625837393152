#include "host/certify/machine.hpp"

#include <fmt/format.h>

#include <bit>

#include "inandout/certify.hpp"

namespace inandout {

std::string certify::describe_time(double seconds) {
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} minutes", seconds / 60);
  return seconds < 2 * day ? fmt::format("{:.0f} hours", seconds / 3600)
                           : fmt::format("{:.3g} days", seconds / day);
}

std::string describe(const CertifiedPlan& plan) {
  const Certificate& proof = plan.certificate;
  std::string text = fmt::format(
      "plan for a Renyi-infinity divergence of at most {}, with a failure probability of at most {}\n"
      "dimension {}, radii 1 and {:.4g}",
      proof.epsilon, proof.failure, proof.dimension, proof.outer_radius);
  if (proof.truncated_share > 0) text += fmt::format(", truncated at {:.4g}", proof.truncation_radius);
  if (proof.dimension > 0)
    text += fmt::format(
        "; phases: {} ({}), h = {:.3g}, N = 2^{}\neach row: {} iterations, at most {:.2g} queries on average",
        proof.phases.size(), proof.talk_schedule ? "the talk's strides" : "long strides", proof.step_size,
        std::countr_zero(static_cast<std::uint64_t>(proof.max_trials)), proof.iterations,
        proof.expected_queries);
  return text + fmt::format("\n{} rows: about {} on {}", plan.rows,
                            certify::describe_time(plan.estimated_seconds), plan.device);
}

}  // namespace inandout
