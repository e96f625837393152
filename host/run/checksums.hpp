// The CRC-32C sums by which a checkpoint knows its own files and inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "inandout/polytope.hpp"

namespace inandout::run {

std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0);
std::uint32_t checksum(const Polytope& polytope);

/// Of a file that only grows, up to byte `size`.
struct FileChecksum {
  std::uint64_t size = 0;
  std::uint32_t sum = 0;

  /// Reads on, up to `limit` or as far as the file can be read.
  void extend(const std::filesystem::path& path, std::uint64_t limit);
  bool operator==(const FileChecksum&) const = default;
};

}  // namespace inandout::run
