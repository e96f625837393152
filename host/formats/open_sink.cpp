#include <fmt/format.h>

#include "host/formats/sinks.hpp"
#include "host/formats/text.hpp"
#include "inandout/error.hpp"

namespace inandout {

using formats::AtomicFile;

std::unique_ptr<Sink> open_file_sink(const std::filesystem::path& path, Precision precision) {
  const std::string extension = path.extension().string();
  std::error_code error;
  if (formats::is_one_of(extension, {".npy"})) {
    if (std::filesystem::is_fifo(path, error))
      throw InputError(fmt::format("cannot write {}: a .npy header is written last, so a pipe takes only CSV",
                                   path.string()));
    return formats::make_npy_sink(std::make_unique<AtomicFile>(path), precision);
  }
  if (!formats::is_one_of(extension, {".csv"}) && !AtomicFile::is_stream(path))
    throw InputError(fmt::format("cannot write {}: the name must end in .csv or .npy", path.string()));
  return formats::make_csv_sink(std::make_unique<AtomicFile>(path), precision);
}

std::unique_ptr<Sink> open_stdout_sink(Precision precision) {
  return formats::make_csv_sink(std::make_unique<AtomicFile>(AtomicFile::StandardOutput{}), precision);
}

}  // namespace inandout
