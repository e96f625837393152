#include <future>

#include "host/run/body_run.hpp"
#include "host/run/remote_batch.hpp"
#include "host/run/volume_folder.hpp"
#include "kernels/archive.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

using namespace run;

constexpr auto time_between_polls = std::chrono::milliseconds(20);

/// A finished body is kept as four texts: its report as JSON, two that are unused, and its caveats.
std::string state_of(const VolumeResult& result) {
  return Archive::of(json_of(result.estimate).dump(), std::string(), std::string(), result.caveats);
}

VolumeResult result_from(std::string state) {
  std::string text, unused, caveats;
  Archive(std::move(state))(text, unused, unused, caveats);
  const Json json = Json::parse(text);
  // JSON has null for an empty body's logarithm, and for the radius of a last ball.
  const auto number = [](const Json& value, double null) {
    return value.is_null() ? null : value.get<double>();
  };
  VolumeEstimate estimate;
  parse_value(json["walk"], {}, estimate.walk);
  parse_value(json["schedule"], {}, estimate.schedule);
  estimate.device = json["device"];
  estimate.seed = json["seed"];
  estimate.chains = json["chains"];
  estimate.dimension = json["dimension"];
  const Json& seconds = json["seconds"];
  estimate.seconds = {seconds["read"], seconds["prepare"], seconds["warmup"], seconds["sample"],
                      seconds["write"]};
  estimate.log_volume = number(json["log_volume"], -infinity);
  estimate.standard_error = json["standard_error"];
  estimate.interval_low = number(json["interval"][0], -infinity);
  estimate.interval_high = number(json["interval"][1], -infinity);
  estimate.stages = json["stages"];
  estimate.weights = json["weights"];
  estimate.effective_weights = json["effective_weights"];
  for (const Json& point : json["path"])
    estimate.path.push_back({number(point["parameter"], infinity), number(point["log_integral"], -infinity)});
  return {estimate, caveats, nullptr};
}

VolumeResult measure(CheckpointFolder& folder, const BodySource& source, std::size_t index,
                     VolumeOptions options) {
  try {
    BodyRun run(folder, source, index, options);
    if (const std::optional<std::string> state = run.result()) return result_from(*state);
    const Body body = run.start();
    VolumeResult result{volume(body, options), caveats_of(body), nullptr};
    run.loading().add_seconds_to(result.estimate);
    if (folder.in_use()) run.finish(state_of(result));
    return result;
  } catch (const std::exception& error) {
    // What a user's oracle throws passes through, as it may be their way to stop.
    if (has_oracle(source) && dynamic_cast<const Error*>(&error) == nullptr) throw;
    VolumeResult result{{}, "", std::current_exception()};
    result.estimate.seed = folder.seed() + index;
    return result;
  }
}

/// Gives each thread whole tasks. This one only serves the control, whose callbacks must run here.
void run_side_by_side(std::size_t count, int threads, const Control& control,
                      const std::function<void(std::size_t, const Control&)>& task) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> stopped = false;
  std::mutex mutex;
  std::vector<std::string> warnings;
  const Control relayed{1, control.max_seconds, nullptr, [&] { return stopped.load(); },
                        [&](std::string_view text) {
                          const std::scoped_lock lock(mutex);
                          warnings.emplace_back(text);
                        }};
  const auto serve = [&] {
    if (control.on_progress) control.on_progress("measuring", static_cast<double>(done) / count);
    if (control.should_stop && control.should_stop()) stopped = true;
    const std::scoped_lock lock(mutex);
    for (const std::string& text : std::exchange(warnings, {})) Progress(control).warn(text);
  };
  std::vector<std::future<void>> workers;
  try {
    serve();
    while (std::ssize(workers) < threads)
      workers.push_back(std::async(std::launch::async, [&] {
        for (std::size_t i = next++; i < count; i = next++, ++done) task(i, relayed);
      }));
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(time_between_polls) != std::future_status::ready) serve();
      worker.get();
    }
    serve();
  } catch (...) {
    next = count;
    stopped = true;
    throw;
  }
}

/// With a body for every core, each core takes whole bodies. Otherwise all the cores share each in turn, as
/// they do for oracles, which may have to be called on this thread.
std::vector<VolumeResult> measure_all(CheckpointFolder& folder, const std::vector<BodySource>& bodies,
                                      const VolumeOptions& options) {
  const Stopwatch clock;
  std::vector<VolumeResult> results(bodies.size());
  const auto task = [&](std::size_t i, const Control& control) {
    VolumeOptions own = options;
    own.control = after(clock, control);
    results[i] = measure(folder, bodies[i], i, std::move(own));
  };
  const int threads = threads_given(options.control.threads);
  if (std::max(threads, 2) <= std::ssize(bodies) && serving_ranks().empty() &&
      std::ranges::none_of(bodies, has_oracle))
    run_side_by_side(bodies.size(), threads, options.control, task);
  else
    for (std::size_t i = 0; i < bodies.size(); ++i) task(i, options.control);
  return results;
}

}  // namespace

std::vector<VolumeResult> volumes(const std::vector<BodySource>& bodies, const VolumeOptions& options,
                                  const std::filesystem::path& folder, const CheckpointOptions& checkpoints,
                                  const std::function<void(std::span<const VolumeResult>)>& store) {
  check_options(options);
  if (bodies.empty()) return {};
  const bool is_kept = !folder.empty() || checkpoints.as_command;
  Json identity = is_kept ? identity_of("volume", bodies, options) : Json{{"--seed", json_of(options.seed)}};
  const ClaimedFolder claimed = !folder.empty()          ? claim_given_folder(folder)
                                : checkpoints.as_command ? claim_folder_named_after(bodies, identity)
                                                         : ClaimedFolder();
  CheckpointFolder checkpoint(claimed.path, checkpoints, std::move(identity), options.control);
  std::vector<VolumeResult> results = measure_all(checkpoint, bodies, options);
  const bool failed =
      std::ranges::any_of(results, [](const auto& result) { return result.error != nullptr; });
  if (failed) checkpoint.flush();
  if (store) store(results);
  if (!failed) checkpoint.remove();
  return results;
}

VolumeEstimate volume(const BodySource& body, const VolumeOptions& options,
                      const std::filesystem::path& folder, const CheckpointOptions& checkpoints) {
  const VolumeResult result = volumes({body}, options, folder, checkpoints).front();
  if (result.error) std::rethrow_exception(result.error);
  return result.estimate;
}

}  // namespace inandout
