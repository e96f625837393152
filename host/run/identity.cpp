#include "host/run/identity.hpp"

#include "host/run/checksums.hpp"
#include "host/targets/target.hpp"
#include "kernels/archive.hpp"

namespace inandout::run {

Json settings_of(const BodySource& body, const Target& target) {
  return {{"--target", checksum(bytes_of(target))},
          {"--default-bound", json_of(body.options.default_bound)},
          {"--tolerance", body.options.tolerance.value_or(default_tolerance)},
          {"--objective-fraction", json_of(body.options.objective_fraction)}};
}

std::uint32_t checksum_of_list(std::span<const BodySource> bodies) {
  std::uint32_t sum = 0;
  for (const BodySource& body : bodies) sum = checksum(Archive::of(body.file.string()), sum);
  // A lone body may move.
  return bodies.size() > 1 ? sum : 0;
}

std::optional<std::string> find_difference(const Json& identity, Json saved) {
  // Format 2 has -1 for the default.
  if (saved.value("--rows", Json()) == -1) saved["--rows"] = saved["--ess"] == 0 ? 1000 : 0;
  for (const auto& [flag, value] : identity.items())
    if (saved.contains(flag) && saved[flag] != value && !(flag == "--seed" && value.is_null())) return flag;
  return std::nullopt;
}

}  // namespace inandout::run
