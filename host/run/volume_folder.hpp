// A volume has no output whose name and lock its checkpoint could share, so it claims a folder itself.
#pragma once

#include "host/formats/file_lock.hpp"
#include "host/run/identity.hpp"

namespace inandout::run {

struct ClaimedFolder {
  std::filesystem::path path;
  std::optional<formats::FileLock> lock;
};

/// Refuses a folder that cannot be made, that another run is using, or that is for something else.
ClaimedFolder claim_given_folder(const std::filesystem::path& folder);

/// Many runs may start in one directory. Each takes the checkpoint that has its options, if no other run is
/// using that, and otherwise a name that is free. Adds the first body's file to `identity`.
ClaimedFolder claim_folder_named_after(std::span<const BodySource> bodies, Json& identity);

}  // namespace inandout::run
