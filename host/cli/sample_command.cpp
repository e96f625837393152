#include "host/cli/commands.hpp"
#include "host/run/loading.hpp"

namespace inandout::cli {
namespace {

constexpr std::int64_t default_rows = 1000;

std::string describe(const SampleReport& report) {
  std::string text =
      fmt::format("{} rows of dimension {}: ESS {:.0f}, R-hat {:.3f}\n{}, thinned by {}", report.rows,
                  report.dimension, report.ess, report.rhat, describe_run(report), report.thin);
  if (report.stuck_chains > 0) text += fmt::format("\n{} chains were stuck for a while", report.stuck_chains);
  return text + "\n" + describe_seconds(report.seconds);
}

std::string describe(const CertifiedReport& report) {
  return fmt::format("{} certified rows: {} queries, {} failed chains restarted\n{}\n{}", report.rows,
                     report.oracle_queries, report.exhausted, describe_run(report),
                     describe_seconds(report.seconds));
}

void show_plan(const BodySource& source, CertifyOptions options, std::int64_t rows, Console& console) {
  const Body body = run::Loading(source, options.control).prepare();
  options.control = console.control();
  const CertifiedSampler sampler(body, options, rows);
  console.answer(json_of(sampler.plan()), describe(sampler.plan()) + "\n");
}

}  // namespace

void run_sample(const Arguments& arguments, Console& console) {
  const StatedTarget target(arguments.target, console.control());
  BodySource body = only_body(arguments, console);
  body.target = std::cref(target);
  const std::int64_t rows = arguments.rows.value_or(arguments.ess > 0 ? 0 : default_rows);
  const CertifyOptions certifying = arguments.completed(arguments.certifying, target, console);
  if (arguments.plan_only)
    return show_plan(body, certifying, std::max<std::int64_t>(rows, std::ceil(arguments.ess)), console);

  if (arguments.common.json && arguments.output.empty())
    throw InputError("--json needs -o, as the rows would share standard output with it");
  for (const std::string& input :
       {arguments.target.mean, arguments.target.covariance, arguments.target.slope})
    run::require_distinct(input, arguments.output);
  const FileOptions file{arguments.float32 ? Precision::float32 : Precision::float64, arguments.ess,
                         arguments.checkpoints,
                         [&](const CertifiedPlan& plan) { console.say(describe(plan)); }};
  if (arguments.certify) {
    const CertifiedRun run = sample_certified_to_file(body, arguments.output, rows, certifying, file);
    console.say(describe(run.report));
    console.answer(json_of(run), "");
  } else {
    const SampleOptions options = arguments.completed(arguments.sampling, target, console);
    const SampleReport report = sample_to_file(body, arguments.output, rows, options, file);
    console.say(describe(report));
    console.answer(json_of(report), "");
  }
}

}  // namespace inandout::cli
