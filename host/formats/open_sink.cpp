#include <fmt/format.h>

#include "host/formats/sinks.hpp"
#include "host/formats/text.hpp"
#include "inandout/error.hpp"

namespace inandout {

using formats::AtomicFile;

formats::FileSink formats::open_sink(const std::filesystem::path& path, Precision precision) {
  const std::string extension = path.extension().string();
  const bool npy = is_one_of(extension, {".npy"});
  if (std::error_code error; npy && std::filesystem::is_fifo(path, error))
    throw InputError(fmt::format("cannot write {}: a .npy header is written last, so a pipe takes only CSV",
                                 path.string()));
  if (!npy && !is_one_of(extension, {".csv"}) && !AtomicFile::is_stream(path))
    throw InputError(fmt::format("cannot write {}: the name must end in .csv or .npy", path.string()));
  auto file = std::make_unique<AtomicFile>(path);
  AtomicFile* const borrowed = file.get();
  return {borrowed, (npy ? make_npy_sink : make_csv_sink)(std::move(file), precision)};
}

std::unique_ptr<Sink> open_file_sink(const std::filesystem::path& path, Precision precision) {
  return formats::open_sink(path, precision).sink;
}

std::unique_ptr<Sink> open_stdout_sink(Precision precision) {
  return formats::make_csv_sink(std::make_unique<AtomicFile>(AtomicFile::StandardOutput{}), precision);
}

}  // namespace inandout
