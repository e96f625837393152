#include "host/cli/volume_folder.hpp"

#include <fmt/format.h>

#include "host/cli/checkpoint_folder.hpp"

namespace inandout::cli {

ClaimedFolder claim_volume_folder(const Arguments& arguments, const StatedTarget& target) {
  const auto& seed = arguments.sampling.seed;
  const std::string stem =
      fmt::format("{}.volume{}{}", std::filesystem::path(arguments.paths.front()).filename().string(),
                  arguments.paths.size() > 1 ? "s" : "", seed ? fmt::format("-{}", *seed) : "");
  const Json identity = identity_of(arguments, target);
  std::optional<ClaimedFolder> free;
  for (int number = 0;; ++number) {
    // Names after the first depend on the options, so that a run finds its own whatever became of the others.
    const std::filesystem::path path =
        number == 0 ? stem + ".resume"
                    : fmt::format("{}.{:08x}.resume", stem, checksum(identity.dump(), number));
    std::optional<formats::FileLock> lock = formats::FileLock::claim(path);
    if (!lock) continue;
    if (std::error_code ignored; std::filesystem::exists(path / "state", ignored)) {
      if (!CheckpointFolder::is_for_other_options(path, identity)) return {path, std::move(*lock)};
      continue;
    }
    if (!free) free = {path, std::move(*lock)};
    if (number > 0) return std::move(*free);
  }
}

}  // namespace inandout::cli
