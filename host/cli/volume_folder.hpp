#pragma once

#include <filesystem>

#include "host/cli/arguments.hpp"
#include "host/cli/stated_target.hpp"
#include "host/formats/file_lock.hpp"

namespace inandout::cli {

struct ClaimedFolder {
  std::filesystem::path path;
  formats::FileLock lock;
};

/// A volume has no output to name its checkpoint after, and many runs may start in one folder. Each takes the
/// checkpoint that has its options, if no other run is using that, and otherwise a name that is free.
ClaimedFolder claim_volume_folder(const Arguments& arguments, const StatedTarget& target);

}  // namespace inandout::cli
