#include "host/formats/scratch_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace inandout::formats {
namespace {

struct List {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;
};

/// Never destroyed, as a user's static sink may outlive it.
List& list() {
  static auto* const only = new List;
  return *only;
}

}  // namespace

std::filesystem::path hidden_beside(const std::filesystem::path& path, std::string_view ending) {
  // A name has at most 255 bytes, its ending included. Long ones tend to differ at the end.
  constexpr std::size_t longest = 200;
  const std::string name = path.filename().string();
  return path.parent_path() /
         fmt::format(".{}.{}", name.substr(name.size() - std::min(name.size(), longest)), ending);
}

void note_scratch_file(const std::filesystem::path& path) {
  const std::scoped_lock lock(list().mutex);
  list().paths.insert(path);
}

void forget_scratch_file(const std::filesystem::path& path) {
  const std::scoped_lock lock(list().mutex);
  list().paths.erase(path);
}

void remove_scratch_files() {
  const std::scoped_lock lock(list().mutex);
  for (const auto& path : list().paths) ::unlink(path.c_str());
}

ScratchFile::ScratchFile(std::filesystem::path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {
  note_scratch_file(path_);
}

ScratchFile::~ScratchFile() {
  forget_scratch_file(path_);
  ::unlink(path_.c_str());
}

}  // namespace inandout::formats
