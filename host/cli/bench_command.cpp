#include <fmt/format.h>

#include <fstream>

#include "host/bench/suite.hpp"
#include "host/cli/commands.hpp"
#include "kernels/parallel.hpp"

namespace inandout::cli {
namespace {

constexpr double seconds_per_case = 1.5;

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);)
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  return "an unnamed processor";
}

/// Runs the cases, and gathers their results as text and as JSON.
class Scoreboard {
 public:
  Scoreboard(const Arguments& arguments, Console& console)
      : arguments_(arguments),
        placement_(choose_device(arguments.run.device, {infinity}, Progress(console.control()))),
        control_(console.control()),
        ceilings_(placement_.on_gpu() ? measure_cuda_ceilings(placement_.gpus.front())
                                      : measure_cpu_ceilings()) {
    if (placement_.gpus.size() > 1) throw InputError("the benchmark measures one GPU at a time");
    for (const BenchCase& bench_case : bench_cases())
      if (is_wanted(bench_case.name())) add_walk(bench_case);
    for (const BenchCase& bench_case : volume_cases())
      if (const std::string name = "volume, " + bench_case.name(); is_wanted(name))
        add_volume(bench_case, name);
    if (device_.empty()) throw InputError(fmt::format("no case has '{}' in its name", arguments.only));
  }

  void show(Console& console) const {
    const Json report{
        {"suite", suite_version},
        {"version", INANDOUT_VERSION},
        {"device", device_},
        {"processor", processor_name()},
        {"threads", thread_count()},
        {"ceilings",
         {{"arithmetic", ceilings_.arithmetic}, {"tensor", ceilings_.tensor}, {"memory", ceilings_.memory}}},
        {"cases", walks_},
        {"volumes", volumes_}};
    console.answer(report,
                   fmt::format("suite {} on {}, with {} threads of {}\nceilings: {:.3g} flop/s, {:.3g} on "
                               "tensor cores, {:.3g} bytes/s\n\n"
                               "{:<36}{:>8}{:>10}{:>10}{:>10}{:>11}{:>8}\n{}\n{:<44}{:>10}{:>10}{:>21}\n{}",
                               suite_version, device_, thread_count(), processor_name(), ceilings_.arithmetic,
                               ceilings_.tensor, ceilings_.memory, "case", "chains", "steps/s", "queries/s",
                               "ESS/s", "arithmetic", "memory", walk_rows_, "case", "seconds", "error",
                               "1/(seconds error^2)", volume_rows_));
    if (wrong_ > 0) throw Error(fmt::format("{} cases gave wrong results", wrong_));
  }

 private:
  bool is_wanted(const std::string& name) const { return name.find(arguments_.only) != std::string::npos; }
  std::uint64_t seed() const { return arguments_.run.seed.value_or(1); }

  /// Returns whether the case may have figures.
  bool enter(const BenchCase& bench_case, const std::string& name, bool correct, Json& list,
             std::string& rows) {
    list.push_back({{"walk", name_of(bench_case.walk)},
                    {"dimension", bench_case.dimension},
                    {"facets", bench_case.facets},
                    {"on_edges", bench_case.in_slacks},
                    {"correct", correct}});
    if (!correct) rows += fmt::format("{:<44}wrong result\n", name);
    wrong_ += static_cast<int>(!correct);
    return correct;
  }

  void add_walk(const BenchCase& bench_case) {
    const BenchResult result = run_case(bench_case, placement_, seed(), seconds_per_case, progress_);
    device_ = result.device;
    if (!enter(bench_case, bench_case.name(), result.correct, walks_, walk_rows_)) return;
    const double arithmetic =
        result.operations_per_second / (result.on_tensor_cores ? ceilings_.tensor : ceilings_.arithmetic);
    const double memory = result.bytes_per_second / ceilings_.memory;
    walks_.back().update({{"chains", result.chains},
                          {"law_score", result.law_score},
                          {"steps_per_second", result.steps_per_second},
                          {"queries_per_second", result.queries_per_second},
                          {"ess_per_second", result.ess_per_second ? Json(*result.ess_per_second) : Json()},
                          {"arithmetic_share", arithmetic},
                          {"on_tensor_cores", result.on_tensor_cores},
                          {"memory_share", memory}});
    walk_rows_ += fmt::format("{:<36}{:>8}{:>10.3g}{:>10.3g}{:>10}{:>9.0f}%{}{:>7.0f}%\n", bench_case.name(),
                              result.chains, result.steps_per_second, result.queries_per_second,
                              result.ess_per_second ? fmt::format("{:.3g}", *result.ess_per_second) : "-",
                              100 * arithmetic, result.on_tensor_cores ? 'T' : ' ', 100 * memory);
  }

  void add_volume(const BenchCase& bench_case, const std::string& name) {
    VolumeOptions options;
    options.device = placement_.on_gpu() ? fmt::format("cuda:{}", placement_.gpus.front()) : "cpu";
    options.seed = seed();
    options.control = control_;
    options.control.max_seconds = progress_.seconds_left();
    const auto [estimate, correct] = run_volume_case(bench_case, options);
    device_ = estimate.device;
    if (!enter(bench_case, name, correct, volumes_, volume_rows_)) return;
    const double seconds = estimate.seconds.warmup + estimate.seconds.sample;
    const double precision = 1 / (seconds * estimate.standard_error * estimate.standard_error);
    volumes_.back().update({{"seconds", seconds},
                            {"standard_error", estimate.standard_error},
                            {"precision_per_second", precision}});
    volume_rows_ +=
        fmt::format("{:<44}{:>10.3g}{:>10.3f}{:>21.3g}\n", name, seconds, estimate.standard_error, precision);
  }

  const Arguments& arguments_;
  Placement placement_;
  Control control_;
  Progress progress_{control_};
  Ceilings ceilings_;
  std::string device_, walk_rows_, volume_rows_;
  Json walks_ = Json::array();
  Json volumes_ = Json::array();
  int wrong_ = 0;
};

}  // namespace

void run_bench(const Arguments& arguments, Console& console) {
  with_threads(arguments.common.threads, [&] { Scoreboard(arguments, console).show(console); });
}

}  // namespace inandout::cli
