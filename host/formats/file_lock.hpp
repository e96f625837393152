#pragma once

#include <filesystem>
#include <optional>

namespace inandout::formats {

/// Claims a path for one run, through a hidden file beside it. The claim ends with the object or its process.
class FileLock {
 public:
  /// Nothing where another run has the path. Where no lock can be made, as on some network file systems, the
  /// claim is granted unchecked.
  static std::optional<FileLock> claim(const std::filesystem::path& path);

  FileLock(FileLock&& other) noexcept;
  FileLock& operator=(FileLock&& other) noexcept;
  ~FileLock();

 private:
  FileLock() = default;

  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace inandout::formats
