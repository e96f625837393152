#pragma once

#include <memory>

#include "host/formats/atomic_file.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

/// A header of names, then each number in the fewest digits that read back exactly.
std::unique_ptr<Sink> make_csv_sink(std::unique_ptr<AtomicFile> file, Precision precision);

/// A multiple of 64, as the format asks, with room for two 64-bit counts.
inline constexpr std::size_t npy_header_size = 128;

/// NumPy's array format, version 1.0, in row order. The file must allow `overwrite`.
std::unique_ptr<Sink> make_npy_sink(std::unique_ptr<AtomicFile> file, Precision precision);

/// A sink, and the file that it owns. If that already has bytes at `start`, the sink goes on after them.
struct FileSink {
  AtomicFile* file;
  std::unique_ptr<Sink> sink;
};

FileSink open_sink(const std::filesystem::path& path, Precision precision);

}  // namespace inandout::formats
