#include "host/formats/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <random>
#include <system_error>
#include <utility>

#include "host/formats/bytes.hpp"
#include "host/formats/scratch_files.hpp"
#include "inandout/error.hpp"

namespace inandout::formats {
namespace {

namespace fs = std::filesystem;

/// Turns the signals for a closed pipe and a file-size limit into failed writes, on this thread only:
/// a library must not change the handlers of the program around it.
class QuietWrites {
 public:
  QuietWrites() {
    sigemptyset(&quieted_);
    sigaddset(&quieted_, SIGPIPE);
    sigaddset(&quieted_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &quieted_, &previous_);
  }
  QuietWrites(const QuietWrites&) = delete;
  QuietWrites& operator=(const QuietWrites&) = delete;
  ~QuietWrites() {
    const timespec no_wait{};
    sigtimedwait(&quieted_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
  }

 private:
  sigset_t quieted_{};
  sigset_t previous_{};
};

/// Unlike `fs::canonical`, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  std::error_code error;
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path);
  return fs::absolute(path);
}

}  // namespace

bool AtomicFile::is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error) || path == "/dev/stdout" || path.parent_path() == "/dev/fd";
}

AtomicFile::AtomicFile(const fs::path& path) : name_(path.string()) {
  if (is_stream(path)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    open_temporary(path);
  }
  if (descriptor_ < 0) throw InputError(failure(errno));
}

AtomicFile::AtomicFile(StandardOutput)
    : name_("standard output"), descriptor_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  if (descriptor_ < 0) throw InputError(failure(errno));
}

void AtomicFile::open_temporary(const fs::path& path) {
  struct stat existing{};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (!exists && (errno != ENOENT || path.empty())) throw InputError(failure(errno));
  if (exists && S_ISDIR(existing.st_mode)) throw InputError(failure(EISDIR));
  // A rename would go through even where the user has protected the file.
  if (exists && ::access(path.c_str(), W_OK) != 0) throw InputError(failure(errno));

  destination_ = follow_links(path);
  lock_ = FileLock::claim(destination_);
  if (!lock_) throw InputError(fmt::format("cannot write {}: another run is writing it", name_));
  temporary_ = hidden_beside(destination_, fmt::format("{:08x}.partial", std::random_device{}()));
  const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0) return;
  if (exists) ::fchmod(descriptor_, mode);  // undoes the umask
  note_scratch_file(temporary_);
}

void AtomicFile::write_at(std::string_view bytes, std::optional<std::uint64_t> offset) {
  const QuietWrites quiet;
  if (!write_all(descriptor_, bytes, offset)) throw Error(failure(errno));
  if (!offset) size_ += bytes.size();
}

void AtomicFile::commit() {
  const bool replaces = !temporary_.empty();
  // Without the sync, a power cut could leave an empty file in place of the earlier one.
  if ((replaces && ::fsync(descriptor_) != 0) || ::close(std::exchange(descriptor_, -1)) != 0 ||
      (replaces && ::rename(temporary_.c_str(), destination_.c_str()) != 0))
    throw Error(failure(errno));
  forget_scratch_file(std::exchange(temporary_, {}));
  lock_.reset();
}

void AtomicFile::keep_as(const fs::path& path) {
  if (::fsync(descriptor_) != 0 || (!kept_ && ::rename(temporary_.c_str(), path.c_str()) != 0))
    throw Error(failure(errno));
  forget_scratch_file(std::exchange(temporary_, path));
  kept_ = true;
}

void AtomicFile::continue_from(const fs::path& path, std::uint64_t size) {
  discard();
  temporary_ = path;
  kept_ = true;
  size_ = size;
  descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0 || ::ftruncate(descriptor_, static_cast<off_t>(size)) != 0 ||
      ::lseek(descriptor_, 0, SEEK_END) < 0)
    throw Error(failure(errno));
}

void AtomicFile::discard() noexcept {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty() && !kept_) ::unlink(temporary_.c_str());
  forget_scratch_file(temporary_);
}

std::string AtomicFile::failure(int error_number) const {
  std::string cause = std::generic_category().message(error_number);
  if (error_number == EPIPE) cause = "the reader closed the pipe";
  if (error_number == ENOSPC) cause = "the disk is full";
  if (error_number == ENOENT) cause = "its folder does not exist";
  return fmt::format("cannot write {}: {}", name_, cause);
}

}  // namespace inandout::formats
