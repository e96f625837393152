#include <fmt/format.h>

#include <cmath>

#include "host/cli/body_checkpoint.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/reports.hpp"
#include "host/formats/sinks.hpp"

namespace inandout::cli {
namespace {

constexpr std::int64_t default_rows = 1000;

std::int64_t rows_asked(const Arguments& arguments) {
  return arguments.rows.value_or(arguments.ess > 0 ? 0 : default_rows);
}

/// With --ess, the least that can do.
std::int64_t rows_expected(const Arguments& arguments) {
  return std::max(rows_asked(arguments), static_cast<std::int64_t>(std::ceil(arguments.ess)));
}

std::string describe(const SampleReport& report) {
  std::string text =
      fmt::format("{} rows of dimension {}: ESS {:.0f}, R-hat {:.3f}\n{}, thinned by {}", report.rows,
                  report.dimension, report.ess, report.rhat, describe_run(report), report.thin);
  if (report.stuck_chains > 0) text += fmt::format("\n{} chains were stuck for a while", report.stuck_chains);
  return text + "\n" + describe_seconds(report.seconds);
}

Json plan_json(const CertifiedPlan& plan) {
  Json json{{"device", plan.device},
            {"rows", plan.rows},
            {"estimated_seconds", plan.estimated_seconds},
            {"certificate", to_json(plan.certificate)}};
  json["certificate"]["inner_radius"] = 1;
  return json;
}

formats::FileSink open_sink(const Arguments& arguments) {
  if (arguments.common.json && arguments.output.empty())
    throw InputError("--json needs -o, as the rows would share standard output with it");
  require_distinct(arguments);
  const Precision precision = arguments.float32 ? Precision::float32 : Precision::float64;
  if (arguments.output.empty()) return {nullptr, open_stdout_sink(precision)};
  return formats::open_sink(arguments.output, precision);
}

/// Where the rows go, with the checkpoint that a file has.
class Output {
 public:
  Output(const Arguments& arguments, const StatedTarget& target, Console& console)
      : arguments_(arguments), target_(target), console_(console), opened_(open_sink(arguments)) {
    if (formats::AtomicFile* file = opened_.file; file != nullptr && !file->destination().empty()) {
      folder_.emplace(file->destination().string() + ".resume", arguments, target, file, console);
      checkpoint_.emplace(*folder_, arguments, 0, console.control(), seconds_);
    } else if (arguments.resume) {
      throw InputError("--resume needs an output file: what went into a pipe cannot be taken back");
    }
  }

  Sink& sink() const { return *opened_.sink; }

  /// Returns the body, and completes the options for its run.
  Body start(RunOptions& options) {
    Body body = checkpoint_ ? checkpoint_->start(options, console_.control())
                            : load_body(arguments_, console_, seconds_);
    if (checkpoint_) console_.warn(caveats_of(body));
    options.target = target_.on(body.polytope());
    options.control = console_.control();
    return body;
  }

  void finish(RunReport& report) {
    if (folder_) folder_->remove();
    add_loading(seconds_, report);
  }

 private:
  const Arguments& arguments_;
  const StatedTarget& target_;
  Console& console_;
  formats::FileSink opened_;
  Seconds seconds_;
  std::optional<CheckpointFolder> folder_;
  std::optional<BodyCheckpoint> checkpoint_;
};

CertifyOptions certify_options(const Arguments& arguments, double epsilon) {
  const SampleOptions& sampling = arguments.sampling;
  if (sampling.thin != 0 || sampling.step_size != 0 || sampling.max_trials != 0)
    throw InputError("--certify plans its own steps, so it takes no --thin, --step-size or --max-trials");
  return {sampling, epsilon, arguments.failure, arguments.talk_schedule};
}

void run_plan(const Arguments& arguments, const StatedTarget& target, CertifyOptions options,
              Console& console) {
  Seconds seconds;
  const Body body = load_body(arguments, console, seconds);
  options.target = target.on(body.polytope());
  options.control = console.control();
  const CertifiedSampler sampler(body, options, rows_expected(arguments));
  console.answer(plan_json(sampler.plan()), describe(sampler.plan()) + "\n");
}

void run_certified(const Arguments& arguments, const StatedTarget& target, CertifyOptions options,
                   Console& console) {
  Output output(arguments, target, console);
  const Body body = output.start(options);
  // Independent rows are their own ESS.
  CertifiedSampler sampler(body, options, rows_expected(arguments));
  const CertifiedPlan& plan = sampler.plan();
  console.say(describe(plan));

  CertifiedReport report = sampler.draw(plan.rows, output.sink());
  output.finish(report);
  console.say(fmt::format("{} certified rows: {} queries, {} failed chains restarted\n{}\n{}", report.rows,
                          report.oracle_queries, report.exhausted, describe_run(report),
                          describe_seconds(report.seconds)));
  Json json = plan_json(plan);
  json.update(to_json(report));
  json.update({{"thin", plan.certificate.iterations}, {"max_trials", plan.certificate.max_trials}});
  console.answer(json, "");
}

}  // namespace

void run_sample(const Arguments& arguments, Console& console) {
  const StatedTarget target(arguments.target, console.control());
  if (arguments.certify)
    return (arguments.plan_only ? run_plan : run_certified)(
        arguments, target, certify_options(arguments, *arguments.certify), console);
  SampleOptions options = arguments.sampling;
  Output output(arguments, target, console);
  const Body body = output.start(options);
  SampleReport report = Sampler(body, options, rows_expected(arguments))
                            .draw(rows_asked(arguments), output.sink(), arguments.ess);
  output.finish(report);
  console.say(describe(report));
  console.answer(to_json(report), "");
}

}  // namespace inandout::cli
