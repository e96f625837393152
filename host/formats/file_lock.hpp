#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "host/formats/scratch_files.hpp"

namespace inandout::formats {

/// Claims a path for one run, through a hidden file beside it. The claim ends with the object or its process.
class FileLock {
 public:
  /// Nothing where another run has the path. Where no lock can be made, as on some network file systems, the
  /// claim is granted unchecked.
  static std::optional<FileLock> claim(const std::filesystem::path& path);

 private:
  FileLock() = default;

  std::unique_ptr<ScratchFile> file_;
};

}  // namespace inandout::formats
