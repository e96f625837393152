#include "host/formats/bytes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

#include "inandout/error.hpp"

namespace inandout::formats {

void fail_to_read(const std::filesystem::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

SizeCheck at_most(std::size_t max_bytes, const std::filesystem::path& path) {
  return [=](std::size_t size) {
    if (size > max_bytes)
      fail_to_read(path, fmt::format("it holds more than the limit of {} MiB, unpacked", max_bytes >> 20));
  };
}

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

std::string read_bytes(const std::filesystem::path& path, const SizeCheck& check) {
  // Without O_NONBLOCK, opening a FIFO would wait for its writer.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (file.get() < 0) fail_to_read(path, std::generic_category().message(errno));
  return read_bytes(file, path, check);
}

std::string read_bytes(const Descriptor& file, const std::filesystem::path& path, const SizeCheck& check) {
  std::string bytes;
  if (struct stat status{}; ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    check(status.st_size);
    bytes.reserve(status.st_size);
  }
  constexpr int wait_milliseconds = 50;  // the longest that a silent pipe delays a stop
  for (std::vector<char> chunk(chunk_size);;) {
    ProgressScope::poll();
    pollfd wanted{file.get(), POLLIN, 0};
    if (::poll(&wanted, 1, wait_milliseconds) <= 0) continue;
    const ssize_t count = ::read(file.get(), chunk.data(), chunk.size());
    if (count == 0) return bytes;
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count < 0) fail_to_read(path, std::generic_category().message(errno));
    check(bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
}

bool write_all(int descriptor, std::string_view bytes, std::optional<std::uint64_t> offset) {
  while (!bytes.empty()) {
    const ssize_t count = offset
                              ? ::pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(*offset))
                              : ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    bytes.remove_prefix(count);
    if (offset) *offset += count;
  }
  return true;
}

}  // namespace inandout::formats
