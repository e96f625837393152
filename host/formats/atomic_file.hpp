#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "host/formats/file_lock.hpp"

namespace inandout::formats {

/// An output file that appears under its name only on `commit`; without that, nothing is left behind.
/// A symbolic link is followed. A pipe or device cannot be replaced, so it is written directly.
/// Writes are not buffered: pass large pieces. A failed write throws `Error`, and raises no signal.
class AtomicFile {
 public:
  /// Throws `InputError` if the path cannot be written, or another run is writing it.
  explicit AtomicFile(const std::filesystem::path& path);

  struct StandardOutput {};
  explicit AtomicFile(StandardOutput);

  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile() { discard(); }

  /// Whether the path is a pipe, a device or an inherited descriptor such as /dev/stdout.
  static bool is_stream(const std::filesystem::path& path);

  void write(std::string_view bytes) { write_at(bytes, std::nullopt); }
  /// Replaces bytes written earlier, which a pipe cannot do.
  void overwrite(std::uint64_t offset, std::string_view bytes) { write_at(bytes, offset); }
  void commit();

  /// The bytes written so far.
  std::uint64_t size() const { return size_; }
  /// Where the file will appear; empty for a stream.
  const std::filesystem::path& destination() const { return destination_; }
  /// Puts the bytes so far safely on disk under `path`, where they stay unless the file is committed.
  void keep_as(const std::filesystem::path& path);
  /// Goes on from the first `size` bytes of a file that was kept.
  void continue_from(const std::filesystem::path& path, std::uint64_t size);

 private:
  void open_temporary(const std::filesystem::path& path);
  void write_at(std::string_view bytes, std::optional<std::uint64_t> offset);
  void discard() noexcept;
  std::string failure(int error_number) const;

  std::string name_;
  std::filesystem::path destination_;
  std::filesystem::path temporary_;  ///< empty for a stream, and once committed
  std::optional<FileLock> lock_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
  bool kept_ = false;
};

}  // namespace inandout::formats
