#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <exception>
#include <numbers>
#include <thread>

#include "host/cli/checkpoint_folder.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/reports.hpp"
#include "host/ranks/remote_batch.hpp"
#include "host/sample/setup.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout::cli {
namespace {

struct Outcome {
  VolumeEstimate estimate;
  std::string caveat;
  std::string error;
  std::exception_ptr fault;
};

/// Also beyond the range of a double.
std::string scientific(double logarithm) {
  if (std::isinf(logarithm)) return "0";
  const double digits = logarithm / std::numbers::ln10;
  const double exponent = std::floor(digits + 2.2e-5);  // so that 9.9995 and above round into the next decade
  return fmt::format("{:.3f}e{:+03.0f}", std::pow(10, digits - exponent), exponent);
}

Json to_json(const VolumeEstimate& estimate) {
  Json json{{"log_volume", estimate.log_volume},
            {"standard_error", estimate.standard_error},
            {"interval", {estimate.interval_low, estimate.interval_high}},
            {"volume", scientific(estimate.log_volume)},
            {"schedule", name_of(estimate.schedule)},
            {"stages", estimate.stages},
            {"weights", estimate.weights},
            {"effective_weights", estimate.effective_weights}};
  json.update(run_json(estimate));
  json["path"] = Json::array();
  for (const CoolingPoint& point : estimate.path)
    json["path"].push_back({{"parameter", point.parameter}, {"log_integral", point.log_integral}});
  return json;
}

std::string to_row(const VolumeEstimate& estimate, const std::string& path) {
  return fmt::format("{:>12.4f} {:>8.4f} {:>12} {:>12} {:>12} {:>9}  {}\n", estimate.log_volume,
                     estimate.standard_error, scientific(estimate.log_volume),
                     scientific(estimate.interval_low), scientific(estimate.interval_high),
                     estimate.dimension, path);
}

Outcome measure(const std::string& path, const BodyArguments& reading, VolumeOptions options,
                const Stopwatch& clock, CheckpointFolder* checkpoint = nullptr) {
  Outcome outcome;
  try {
    const double limit = options.control.max_seconds;
    Seconds seconds;
    options.control.max_seconds = limit - clock.seconds();
    const Body body = checkpoint != nullptr ? checkpoint->start(options, seconds)
                                            : load_body(path, reading, options.control, seconds);
    outcome.caveat = body.caveat();
    options.control.max_seconds = limit - clock.seconds();
    outcome.estimate = volume(body, options);
    outcome.estimate.seconds.read = seconds.read;
    outcome.estimate.seconds.prepare += seconds.prepare;
  } catch (const std::exception& error) {
    outcome.error = error.what();
    outcome.fault = std::current_exception();
  }
  return outcome;
}

Outcome measure_one(const Arguments& arguments, const VolumeOptions& options, Console& console) {
  const std::string& path = arguments.paths.front();
  // Named by the seed too, so that runs of one body with several seeds can share a folder.
  const std::string seed = options.seed ? fmt::format("-{}", *options.seed) : "";
  CheckpointFolder checkpoint(
      fmt::format("{}.volume{}.resume", std::filesystem::path(path).filename().string(), seed), arguments,
      options.target, nullptr, console);
  Outcome outcome = measure(path, arguments.body, options, Stopwatch(), &checkpoint);
  if (outcome.fault) std::rethrow_exception(outcome.fault);
  checkpoint.remove();
  return outcome;
}

/// With a body for every core, each core takes whole bodies. Otherwise all the cores share each in turn.
std::vector<Outcome> measure_all(const Arguments& arguments, const VolumeOptions& options) {
  const Stopwatch clock;
  const std::size_t count = arguments.paths.size();
  int threads = 1;
  with_threads(options.control.threads, [&] { threads = thread_count(); });
  const bool side_by_side = count >= static_cast<std::size_t>(threads) && serving_ranks().empty();

  std::vector<Outcome> outcomes(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool shows_progress) {
    for (std::size_t i = next++; i < count; i = next++) {
      VolumeOptions own = options;
      // Bodies that shared their random numbers would share their errors.
      own.seed = choose_seed(options) + i;
      if (side_by_side) {
        own.control.threads = 1;
        own.control.on_progress = nullptr;
        if (shows_progress && options.control.on_progress)
          options.control.on_progress("measuring", static_cast<double>(i) / static_cast<double>(count));
      }
      outcomes[i] = measure(arguments.paths[i], arguments.body, own, clock);
    }
  };
  std::vector<std::jthread> others;
  for (int thread = 1; side_by_side && thread < threads; ++thread) others.emplace_back(work, false);
  work(true);
  others.clear();
  return outcomes;
}

}  // namespace

void run_volume(const Arguments& arguments, Console& console) {
  VolumeOptions options{arguments.sampling, arguments.error, arguments.schedule};
  options.target = make_target(arguments.target);
  options.control = console.control();
  const bool single = arguments.paths.size() == 1;
  if (!single && arguments.resume) throw InputError("--resume takes one body at a time");
  if (!single) options.seed = choose_seed(options);
  const std::vector<Outcome> outcomes =
      single ? std::vector{measure_one(arguments, options, console)} : measure_all(arguments, options);

  std::string table = fmt::format("{:>12} {:>8} {:>12} {:>12} {:>12} {:>9}  {}\n", "ln volume", "error",
                                  "volume", "95% from", "to", "dimension", "body");
  Json bodies = Json::array();
  std::exception_ptr first_fault;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    const std::string& path = arguments.paths[i];
    bodies.push_back(outcome.fault ? Json{{"error", outcome.error}} : to_json(outcome.estimate));
    bodies.back()["body"] = path;
    table += outcome.fault ? fmt::format("{:>70}  {}: {}\n", "failed", path, outcome.error)
                           : to_row(outcome.estimate, path);
    console.warn(outcome.caveat.empty() ? "" : path + ": " + outcome.caveat);
    if (!first_fault) first_fault = outcome.fault;
  }
  const VolumeEstimate& first = outcomes.front().estimate;
  console.say(single
                  ? fmt::format("{}, {} schedule of {} stages\n{}", describe_run(first),
                                name_of(first.schedule), first.stages, describe_seconds(first.seconds))
                  : fmt::format("{} bodies, with seeds from {} on", outcomes.size(), choose_seed(options)));
  console.answer(single ? bodies.front() : Json{{"bodies", bodies}}, table);
  if (first_fault) std::rethrow_exception(first_fault);
}

}  // namespace inandout::cli
