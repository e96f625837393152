#include <numbers>

#include "host/cli/commands.hpp"

namespace inandout::cli {
namespace {

/// Also beyond the range of a double.
std::string scientific(double logarithm) {
  if (std::isinf(logarithm)) return "0";
  const double digits = logarithm / std::numbers::ln10;
  const double exponent = std::floor(digits + 2.2e-5);  // so that 9.9995 and above round into the next decade
  return fmt::format("{:.3f}e{:+03.0f}", std::pow(10, digits - exponent), exponent);
}

std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    return thrown.what();
  }
}

std::string summarise(std::span<const VolumeResult> results) {
  const VolumeEstimate& first = results.front().estimate;
  if (results.size() > 1) return fmt::format("{} bodies, with seeds from {} on", results.size(), first.seed);
  return fmt::format("{}, {} schedule of {} stages\n{}", describe_run(first), name_of(first.schedule),
                     first.stages, describe_seconds(first.seconds));
}

void show(std::span<const VolumeResult> results, const std::vector<std::string>& paths, Console& console) {
  if (results.size() == 1 && results.front().error) return;
  console.say(summarise(results));
  std::string table = fmt::format("{:>12} {:>8} {:>12} {:>12} {:>12} {:>9}  {}\n", "ln volume", "error",
                                  "volume", "95% from", "to", "dimension", "body");
  Json bodies = Json::array();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& [estimate, caveats, error] = results[i];
    if (error) {
      bodies.push_back({{"error", message_of(error)}, {"body", paths[i]}});
      table += fmt::format("{:>70}  {}: {}\n", "failed", paths[i], message_of(error));
      continue;
    }
    bodies.push_back(json_of(estimate));
    bodies.back().update({{"volume", scientific(estimate.log_volume)}, {"body", paths[i]}});
    table += fmt::format("{:>12.4f} {:>8.4f} {:>12} {:>12} {:>12} {:>9}  {}\n", estimate.log_volume,
                         estimate.standard_error, scientific(estimate.log_volume),
                         scientific(estimate.interval_low), scientific(estimate.interval_high),
                         estimate.dimension, paths[i]);
    console.warn(caveats.empty() ? "" : paths[i] + ": " + caveats);
  }
  console.answer(results.size() == 1 ? bodies.front() : Json{{"bodies", bodies}}, table);
}

}  // namespace

void run_volume(const Arguments& arguments, Console& console) {
  const StatedTarget target(arguments.target, console.control());
  std::vector<BodySource> bodies;
  for (const std::string& path : arguments.paths)
    bodies.emplace_back(path, arguments.body).target = std::cref(target);
  const std::vector<VolumeResult> results =
      volumes(bodies, arguments.completed(arguments.measuring, target, console), {}, arguments.checkpoints,
              [&](std::span<const VolumeResult> all) { show(all, arguments.paths, console); });
  for (const VolumeResult& result : results)
    if (result.error) std::rethrow_exception(result.error);
}

}  // namespace inandout::cli
