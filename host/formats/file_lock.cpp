#include "host/formats/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "host/formats/scratch_files.hpp"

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
  lock.path_ = hidden_beside(path, "lock");
  // A holder removes the file as it leaves, so the one that was opened may have lost its name meanwhile.
  for (int attempt = 0; attempt < 8; ++attempt) {
    const int descriptor = ::open(lock.path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) return lock;
    const bool taken = ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && is_still_named(descriptor, lock.path_)) {
      lock.descriptor_ = descriptor;
      note_scratch_file(lock.path_);
      return lock;
    }
    ::close(descriptor);
    if (taken) break;
  }
  return std::nullopt;
}

FileLock::FileLock(FileLock&& other) noexcept { *this = std::move(other); }

FileLock& FileLock::operator=(FileLock&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  forget_scratch_file(path_);
  ::unlink(path_.c_str());
  ::close(descriptor_);
}

}  // namespace inandout::formats
