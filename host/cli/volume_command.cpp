#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <exception>
#include <numbers>
#include <thread>

#include "host/cli/body_checkpoint.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/reports.hpp"
#include "host/cli/volume_folder.hpp"
#include "host/ranks/remote_batch.hpp"
#include "kernels/archive.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout::cli {
namespace {

/// All that is printed of one body, so that a checkpoint can keep it.
struct Outcome {
  std::string json;
  std::string row;  ///< of the table, up to the body's name
  std::string summary;
  std::string caveat;

  void transfer(Archive& archive) { archive(json, row, summary, caveat); }
};

struct Attempt {
  Outcome outcome;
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

Outcome outcome_of(const VolumeEstimate& estimate, const std::string& caveat) {
  Json json = to_json(estimate);
  json["volume"] = scientific(estimate.log_volume);
  return {
      json.dump(),
      fmt::format("{:>12.4f} {:>8.4f} {:>12} {:>12} {:>12} {:>9}", estimate.log_volume,
                  estimate.standard_error, scientific(estimate.log_volume), scientific(estimate.interval_low),
                  scientific(estimate.interval_high), estimate.dimension),
      fmt::format("{}, {} schedule of {} stages\n{}", describe_run(estimate), name_of(estimate.schedule),
                  estimate.stages, describe_seconds(estimate.seconds)),
      caveat};
}

/// The options' time limit counts from the start of `clock`.
Outcome measure(const Arguments& arguments, const StatedTarget& target, std::size_t index,
                VolumeOptions options, const Stopwatch& clock, CheckpointFolder& folder) {
  Seconds seconds;
  const double limit = options.control.max_seconds;
  options.control.max_seconds = limit - clock.seconds();
  BodyCheckpoint checkpoint(folder, arguments, index, options.control, seconds);
  Outcome outcome;
  if (const std::optional<std::string> result = checkpoint.result()) {
    Archive saved(*result);
    outcome.transfer(saved);
    return outcome;
  }

  options.control.max_seconds = limit - clock.seconds();
  const Body body = checkpoint.start(options, options.control);
  options.control.max_seconds = limit - clock.seconds();
  options.target = target.on(body.polytope());
  VolumeEstimate estimate = volume(body, options);
  add_loading(seconds, estimate);

  outcome = outcome_of(estimate, caveats_of(body));
  Archive result;
  outcome.transfer(result);
  checkpoint.finish(result.bytes());
  return outcome;
}

/// With a body for every core, each core takes whole bodies. Otherwise all the cores share each in turn.
std::vector<Attempt> measure_all(const Arguments& arguments, const StatedTarget& target,
                                 const VolumeOptions& options, CheckpointFolder& folder) {
  const Stopwatch clock;
  const std::size_t count = arguments.paths.size();
  int threads = 1;
  with_threads(options.control.threads, [&] { threads = thread_count(); });
  const bool side_by_side =
      count > 1 && count >= static_cast<std::size_t>(threads) && serving_ranks().empty();

  std::vector<Attempt> attempts(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool shows_progress) {
    for (std::size_t i = next++; i < count; i = next++) {
      VolumeOptions own = options;
      if (side_by_side) {
        own.control.threads = 1;
        own.control.on_progress = nullptr;
        if (shows_progress && options.control.on_progress)
          options.control.on_progress("measuring", static_cast<double>(i) / static_cast<double>(count));
      }
      try {
        attempts[i].outcome = measure(arguments, target, i, own, clock, folder);
      } catch (const std::exception& error) {
        attempts[i] = {{}, error.what(), std::current_exception()};
      }
    }
  };
  std::vector<std::jthread> others;
  for (int thread = 1; side_by_side && thread < threads; ++thread) others.emplace_back(work, false);
  work(true);
  others.clear();
  return attempts;
}

void show(const std::vector<Attempt>& attempts, const std::vector<std::string>& paths, Console& console) {
  std::string table = fmt::format("{:>12} {:>8} {:>12} {:>12} {:>12} {:>9}  {}\n", "ln volume", "error",
                                  "volume", "95% from", "to", "dimension", "body");
  Json bodies = Json::array();
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const auto& [outcome, error, fault] = attempts[i];
    bodies.push_back(fault ? Json{{"error", error}} : Json::parse(outcome.json));
    bodies.back()["body"] = paths[i];
    table += fault ? fmt::format("{:>70}  {}: {}\n", "failed", paths[i], error)
                   : fmt::format("{}  {}\n", outcome.row, paths[i]);
    console.warn(outcome.caveat.empty() ? "" : paths[i] + ": " + outcome.caveat);
  }
  console.answer(attempts.size() == 1 ? bodies.front() : Json{{"bodies", bodies}}, table);
}

}  // namespace

void run_volume(const Arguments& arguments, Console& console) {
  VolumeOptions options{arguments.sampling, arguments.error, arguments.schedule};
  const StatedTarget target(arguments.target, console.control());
  const ClaimedFolder claimed = claim_volume_folder(arguments, target);
  CheckpointFolder folder(claimed.path, arguments, target, nullptr, console);
  options.control = console.control();
  const std::vector<Attempt> attempts = measure_all(arguments, target, options, folder);

  const auto failed =
      std::ranges::find_if(attempts, [](const Attempt& attempt) { return attempt.fault != nullptr; });
  if (failed != attempts.end()) folder.flush();
  const bool single = attempts.size() == 1;
  if (!single || failed == attempts.end()) {
    console.say(single ? attempts.front().outcome.summary
                       : fmt::format("{} bodies, with seeds from {} on", attempts.size(), folder.seed()));
    show(attempts, arguments.paths, console);
  }
  if (failed != attempts.end()) std::rethrow_exception(failed->fault);
  folder.remove();
}

}  // namespace inandout::cli
