// The fields of the reports, under the names that both `--json` and Python give them.
// Each function calls visit(name, value) for every one.
#pragma once

#include "inandout/long_runs.hpp"

namespace inandout {

void for_each_field(const Seconds& seconds, const auto& visit) {
  visit("read", seconds.read);
  visit("prepare", seconds.prepare);
  visit("warmup", seconds.warmup);
  visit("sample", seconds.sample);
  visit("write", seconds.write);
}

void for_each_field(const RunReport& report, const auto& visit) {
  visit("walk", name_of(report.walk));
  visit("device", report.device);
  visit("seed", report.seed);
  visit("chains", report.chains);
  visit("dimension", report.dimension);
  visit("seconds", report.seconds);
}

void for_each_field(const SampleReport& report, const auto& visit) {
  for_each_field(static_cast<const RunReport&>(report), visit);
  visit("rows", report.rows);
  visit("thin", report.thin);
  visit("ess", report.ess);
  visit("rhat", report.rhat);
  visit("stuck_chains", report.stuck_chains);
  visit("step_size", report.step_size);
  visit("max_trials", report.max_trials);
  visit("oracle_queries", report.oracle_queries);
  visit("exhausted", report.exhausted);
}

void for_each_field(const Phase& phase, const auto& visit) {
  visit("precision", phase.precision);
  visit("iterations", phase.iterations);
  visit("warmness", phase.warmness);
}

void for_each_field(const Certificate& certificate, const auto& visit) {
  visit("epsilon", certificate.epsilon);
  visit("failure", certificate.failure);
  visit("talk_schedule", certificate.talk_schedule);
  visit("dimension", certificate.dimension);
  visit("inner_radius", certificate.inner_radius);
  visit("outer_radius", certificate.outer_radius);
  visit("truncation_radius", certificate.truncation_radius);
  visit("truncated_share", certificate.truncated_share);
  visit("step_size", certificate.step_size);
  visit("max_trials", certificate.max_trials);
  visit("iterations", certificate.iterations);
  visit("expected_queries", certificate.expected_queries);
  visit("assumptions", certificate.assumptions);
  visit("phases", certificate.phases);
}

void for_each_field(const CertifiedPlan& plan, const auto& visit) {
  visit("device", plan.device);
  visit("rows", plan.rows);
  visit("estimated_seconds", plan.estimated_seconds);
  visit("certificate", plan.certificate);
}

/// A later value of a name replaces the earlier one.
void for_each_field(const CertifiedRun& run, const auto& visit) {
  for_each_field(run.plan, visit);
  for_each_field(run.report, visit);
  visit("thin", run.plan.certificate.iterations);
  visit("max_trials", run.plan.certificate.max_trials);
}

void for_each_field(const CoolingPoint& point, const auto& visit) {
  visit("parameter", point.parameter);
  visit("log_integral", point.log_integral);
}

void for_each_field(const VolumeEstimate& estimate, const auto& visit) {
  visit("log_volume", estimate.log_volume);
  visit("standard_error", estimate.standard_error);
  visit("interval", std::vector{estimate.interval_low, estimate.interval_high});
  visit("schedule", name_of(estimate.schedule));
  visit("stages", estimate.stages);
  visit("weights", estimate.weights);
  visit("effective_weights", estimate.effective_weights);
  for_each_field(static_cast<const RunReport&>(estimate), visit);
  visit("path", estimate.path);
}

template <class Value>
concept HasFields = requires(const Value& value) { for_each_field(value, [](const char*, const auto&) {}); };

template <class Value>
constexpr bool is_list = false;
template <class Item>
constexpr bool is_list<std::vector<Item>> = true;

}  // namespace inandout
