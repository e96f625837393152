#include "host/formats/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace inandout::formats {
namespace {

bool is_still_named(int descriptor, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(descriptor, &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

std::optional<FileLock> FileLock::claim(const std::filesystem::path& path) {
  FileLock lock;
  const std::filesystem::path name = hidden_beside(path, "lock");
  // A holder removes the file as it leaves, so the one that was opened may have lost its name meanwhile.
  constexpr int attempts = 8;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const int descriptor = ::open(name.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) return lock;
    const bool taken = ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && is_still_named(descriptor, name)) {
      lock.file_ = std::make_unique<ScratchFile>(name, descriptor);
      return lock;
    }
    ::close(descriptor);
    if (taken) break;
  }
  return std::nullopt;
}

}  // namespace inandout::formats
