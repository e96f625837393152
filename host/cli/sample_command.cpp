#include <fmt/format.h>

#include <cmath>

#include "host/cli/checkpoint_folder.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/reports.hpp"
#include "host/formats/sinks.hpp"

namespace inandout::cli {
namespace {

constexpr std::int64_t default_rows = 1000;

std::int64_t rows_asked(const Arguments& arguments) {
  return arguments.rows.value_or(arguments.ess > 0 ? 0 : default_rows);
}

Json to_json(const SampleReport& report) {
  Json json = run_json(report);
  json.update({{"rows", report.rows},
               {"thin", report.thin},
               {"ess", report.ess},
               {"rhat", report.rhat},
               {"stuck_chains", report.stuck_chains},
               {"step_size", report.step_size},
               {"max_trials", report.max_trials},
               {"oracle_queries", report.oracle_queries},
               {"exhausted", report.exhausted}});
  return json;
}

std::string describe(const SampleReport& report) {
  std::string text =
      fmt::format("{} rows of dimension {}: ESS {:.0f}, R-hat {:.3f}\n{}, thinned by {}", report.rows,
                  report.dimension, report.ess, report.rhat, describe_run(report), report.thin);
  if (report.stuck_chains > 0) text += fmt::format("\n{} chains were stuck for a while", report.stuck_chains);
  return text + "\n" + describe_seconds(report.seconds);
}

Json to_json(const Certificate& certificate) {
  Json phases = Json::array();
  for (const Phase& phase : certificate.phases)
    phases.push_back(
        {{"precision", phase.precision}, {"iterations", phase.iterations}, {"warmness", phase.warmness}});
  return {
      {"epsilon", certificate.epsilon},
      {"failure", certificate.failure},
      {"schedule", certificate.talk_schedule ? "talk" : "long"},
      {"dimension", certificate.dimension},
      {"inner_radius", 1},
      {"outer_radius", certificate.outer_radius},
      {"truncation_radius", certificate.truncated_share > 0 ? Json(certificate.truncation_radius) : Json()},
      {"truncated_share", certificate.truncated_share},
      {"step_size", certificate.step_size},
      {"max_trials", certificate.max_trials},
      {"iterations", certificate.iterations},
      {"expected_queries", certificate.expected_queries},
      {"assumptions", certificate.assumptions},
      {"phases", phases}};
}

formats::FileSink open_sink(const Arguments& arguments) {
  if (arguments.common.json && arguments.output.empty())
    throw InputError("--json needs -o, as the rows would share standard output with it");
  require_distinct(arguments);
  const Precision precision = arguments.float32 ? Precision::float32 : Precision::float64;
  if (arguments.output.empty()) return {nullptr, open_stdout_sink(precision)};
  return formats::open_sink(arguments.output, precision);
}

void run_certified(const Arguments& arguments, double epsilon, Console& console) {
  const SampleOptions& sampling = arguments.sampling;
  if (sampling.thin != 0 || sampling.step_size != 0 || sampling.max_trials != 0)
    throw InputError("--certify plans its own steps, so it takes no --thin, --step-size or --max-trials");
  if (arguments.resume) throw InputError("a certified run writes no checkpoints, so it cannot --resume");
  CertifyOptions options{sampling, epsilon, arguments.failure, arguments.talk_schedule};
  options.target = make_target(arguments.target);
  const auto sink = arguments.plan_only ? nullptr : open_sink(arguments).sink;

  Seconds seconds;
  const Body body = load_body(arguments.paths.front(), arguments.body, console.control(), seconds);
  console.warn(body.caveat());
  options.control = console.control();
  // Independent rows are their own ESS.
  const std::int64_t rows =
      std::max(rows_asked(arguments), static_cast<std::int64_t>(std::ceil(arguments.ess)));
  CertifiedSampler sampler(body, options, rows);
  const CertifiedPlan& plan = sampler.plan();
  Json json{{"device", plan.device},
            {"rows", rows},
            {"estimated_seconds", plan.estimated_seconds},
            {"certificate", to_json(plan.certificate)}};
  if (arguments.plan_only) return console.answer(json, describe(plan) + "\n");
  console.say(describe(plan));

  CertifiedReport report = sampler.draw(rows, *sink);
  report.seconds.read = seconds.read;
  report.seconds.prepare += seconds.prepare;
  console.say(fmt::format("{} certified rows: {} queries, {} failed chains restarted\n{}\n{}", report.rows,
                          report.oracle_queries, report.exhausted, describe_run(report),
                          describe_seconds(report.seconds)));
  json.update(to_json(report));
  json.update({{"thin", plan.certificate.iterations}, {"max_trials", plan.certificate.max_trials}});
  console.answer(json, "");
}

}  // namespace

void run_sample(const Arguments& arguments, Console& console) {
  if (arguments.certify) return run_certified(arguments, *arguments.certify, console);
  SampleOptions options = arguments.sampling;
  options.target = make_target(arguments.target);
  const auto [file, sink] = open_sink(arguments);
  std::optional<CheckpointFolder> checkpoint;
  if (file != nullptr && !file->destination().empty()) {
    checkpoint.emplace(file->destination().string() + ".resume", arguments, options.target, file, console);
  } else if (arguments.resume) {
    throw InputError("--resume needs an output file: what went into a pipe cannot be taken back");
  }

  Seconds seconds;
  const Body body = checkpoint
                        ? checkpoint->start(options, seconds)
                        : load_body(arguments.paths.front(), arguments.body, console.control(), seconds);
  console.warn(body.caveat());
  options.control = console.control();
  const std::int64_t rows = rows_asked(arguments);
  Sampler sampler(body, options, std::max(rows, static_cast<std::int64_t>(std::ceil(arguments.ess))));
  SampleReport report = sampler.draw(rows, *sink, arguments.ess);
  if (checkpoint) checkpoint->remove();
  report.seconds.read = seconds.read;
  report.seconds.prepare += seconds.prepare;
  console.say(describe(report));
  console.answer(to_json(report), "");
}

}  // namespace inandout::cli
