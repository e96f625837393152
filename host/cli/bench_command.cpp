#include <fmt/format.h>

#include "host/bench/suite.hpp"
#include "host/cli/commands.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout::cli {
namespace {

constexpr double seconds_per_case = 1;

std::string describe(const BenchCase& bench_case, const BenchResult& result) {
  if (!result.correct)
    return fmt::format("{:<28}wrong samples (law score {:.1f})\n", bench_case.name(), result.law_score);
  return fmt::format("{:<28}{:>8}{:>11.3g}{:>11.3g}{:>11}\n", bench_case.name(), result.chains,
                     result.steps_per_second, result.queries_per_second,
                     result.ess_per_second ? fmt::format("{:.3g}", *result.ess_per_second) : "-");
}

Json to_json(const BenchCase& bench_case, const BenchResult& result) {
  Json json{{"walk", name_of(bench_case.walk)}, {"dimension", bench_case.dimension},
            {"facets", bench_case.facets},      {"chains", result.chains},
            {"correct", result.correct},        {"law_score", result.law_score}};
  if (!result.correct) return json;
  json["steps_per_second"] = result.steps_per_second;
  json["queries_per_second"] = result.queries_per_second;
  json["ess_per_second"] = result.ess_per_second ? Json(*result.ess_per_second) : Json();
  return json;
}

}  // namespace

void run_bench(const Arguments& arguments, Console& console) {
  const Placement placement = choose_device(arguments.sampling.device, infinity);
  const Watch watch(console.control());
  Json report{{"suite", suite_version}, {"version", INANDOUT_VERSION}};
  std::string table =
      fmt::format("{:<28}{:>8}{:>11}{:>11}{:>11}\n", "case", "chains", "steps/s", "queries/s", "ESS/s");
  int wrong = 0;
  with_threads(arguments.common.threads, [&] {
    report["threads"] = thread_count();
    for (const BenchCase& bench_case : bench_cases()) {
      if (bench_case.name().find(arguments.only) == std::string::npos) continue;
      const BenchResult result =
          run_case(bench_case, placement, arguments.sampling.seed.value_or(1), seconds_per_case, watch);
      report["device"] = result.device;
      report["cases"].push_back(to_json(bench_case, result));
      table += describe(bench_case, result);
      wrong += static_cast<int>(!result.correct);
    }
  });
  if (!report.contains("cases"))
    throw InputError(fmt::format("no case has '{}' in its name", arguments.only));
  console.answer(
      report, fmt::format("suite {} on {}\n{}", suite_version, report["device"].get<std::string>(), table));
  if (wrong > 0) throw Error(fmt::format("{} cases gave wrong samples", wrong));
}

}  // namespace inandout::cli
