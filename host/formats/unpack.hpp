#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "host/formats/bytes.hpp"

namespace inandout::formats {

struct File {
  std::filesystem::path name;  ///< without the extension of its packing
  std::string bytes;
};

/// The file at `path`, freed of any gzip, bzip2 or xz; or the files in it, if it is a zip archive.
std::vector<File> read_unpacked(const std::filesystem::path& path, const SizeCheck& check);

/// Refuses an archive that does not hold exactly one file.
File only_file(std::vector<File> files, const std::filesystem::path& path);

/// Up to `count` of the first bytes of a regular file, unpacked. Gives none if it cannot be read.
std::string peek_unpacked(const std::filesystem::path& path, std::size_t count);

}  // namespace inandout::formats
