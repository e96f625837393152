#include <fmt/format.h>

#include <cmath>

#include "host/cli/commands.hpp"
#include "host/cli/reports.hpp"

namespace inandout::cli {
namespace {

constexpr std::int64_t default_rows = 1000;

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

}  // namespace

void run_sample(const Arguments& arguments, Console& console) {
  if (arguments.common.json && arguments.output.empty())
    throw InputError("--json needs -o, as the rows would share standard output with it");
  require_distinct(arguments);
  SampleOptions options = arguments.sampling;
  options.target = make_target(arguments.target);
  const Precision precision = arguments.float32 ? Precision::float32 : Precision::float64;
  const auto sink =
      arguments.output.empty() ? open_stdout_sink(precision) : open_file_sink(arguments.output, precision);

  Seconds seconds;
  const Body body = load_body(arguments.paths.front(), arguments.body, console.control(), seconds);
  console.warn(body.caveat());
  options.control = console.control();
  const std::int64_t rows = arguments.rows.value_or(arguments.ess > 0 ? 0 : default_rows);
  Sampler sampler(body, options, std::max(rows, static_cast<std::int64_t>(std::ceil(arguments.ess))));
  SampleReport report = sampler.draw(rows, *sink, arguments.ess);
  report.seconds.read = seconds.read;
  report.seconds.prepare += seconds.prepare;
  console.say(describe(report));
  console.answer(to_json(report), "");
}

}  // namespace inandout::cli
