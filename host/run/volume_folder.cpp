#include "host/run/volume_folder.hpp"

#include "host/run/checkpoint_folder.hpp"
#include "kernels/archive.hpp"

namespace inandout::run {

namespace fs = std::filesystem;

ClaimedFolder claim_given_folder(const fs::path& folder) {
  const auto refusal = [&](const char* cause) {
    return InputError(fmt::format("cannot keep a checkpoint in {}: {}", folder.string(), cause));
  };
  // One spelling, without a last slash, so that two runs meet at one lock.
  std::error_code ignored;
  const fs::path path = (fs::weakly_canonical(fs::absolute(folder), ignored) / "").parent_path();
  if (!fs::is_directory(fs::exists(path, ignored) ? path : path.parent_path(), ignored))
    throw refusal("it is not a folder, nor a new name in one");
  if (!fs::exists(path / "state", ignored))
    for (const auto& entry : fs::directory_iterator(path, ignored))
      if (!CheckpointFolder::is_own_file(entry.path().filename())) throw refusal("it holds other files");
  ClaimedFolder claimed{path, formats::FileLock::claim(path)};
  if (!claimed.lock) throw refusal("another run is using it");
  return claimed;
}

ClaimedFolder claim_folder_named_after(std::span<const BodySource> bodies, Json& identity) {
  std::error_code ignored;
  const BodySource& first = bodies.front();
  std::uint32_t body = checksum(fs::proximate(first.file, ignored).string());
  for (const std::string& bound : first.options.bounds) body = checksum(Archive::of(bound), body);
  identity["body"] = body;

  const Json seed = identity["--seed"];
  const std::string stem = fmt::format("{}.volume{}{}", first.file.filename().string(),
                                       bodies.size() > 1 ? "s" : "", seed.is_null() ? "" : "-" + seed.dump());
  ClaimedFolder free;
  for (int number = 0;; ++number) {
    // Names after the first depend on the options, so that a run finds its own whatever became of the others.
    const fs::path path = number == 0
                              ? stem + ".resume"
                              : fmt::format("{}.{:08x}.resume", stem, checksum(identity.dump(), number));
    ClaimedFolder claimed{path, formats::FileLock::claim(path)};
    if (!claimed.lock) continue;
    if (fs::exists(path / "state", ignored)) {
      if (!CheckpointFolder::is_for_other_options(path, identity)) return claimed;
      continue;
    }
    if (!free.lock) free = std::move(claimed);
    if (number > 0) return free;
  }
}

}  // namespace inandout::run
