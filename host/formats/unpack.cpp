#include "host/formats/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>

#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

/// An .npz has a few dozen, and a hostile archive millions.
constexpr std::size_t max_files = 1000;

using Unpacker = std::unique_ptr<archive, int (*)(archive*)>;

/// Anything but a zip archive comes out as a single entry in the format "raw".
Unpacker new_unpacker() {
  Unpacker reader(archive_read_new(), archive_read_free);
  if (!reader) throw std::bad_alloc();
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_xz(reader.get());
  archive_read_support_format_zip_seekable(reader.get());  // only a whole archive has its directory
  archive_read_support_format_raw(reader.get());
  return reader;
}

std::filesystem::path name_of(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  return name != nullptr ? name : "";
}

/// Passes over folders, and the hidden files that macOS adds.
int next_file(archive* reader, archive_entry*& entry) {
  for (std::size_t skipped = 0; skipped < max_files; ++skipped) {
    const int status = archive_read_next_header(reader, &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return status;
    if (archive_entry_filetype(entry) != AE_IFDIR && !name_of(entry).filename().string().starts_with('.'))
      return ARCHIVE_OK;
  }
  return ARCHIVE_FATAL;
}

/// libarchive skips gzip's checksum. The last eight bytes hold that of the last stream, and its length.
bool fits_gzip_trailer(std::string_view packed, std::string_view bytes) {
  std::array<std::uint32_t, 2> trailer{};
  if (packed.size() < sizeof trailer) return false;
  std::memcpy(trailer.data(), &packed[packed.size() - sizeof trailer], sizeof trailer);
  const auto [checksum, length] = trailer;
  if (bytes.size() > UINT32_MAX) return true;  // the length has wrapped around
  if (length > bytes.size()) return false;
  return checksum == crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data() + bytes.size() - length), length);
}

[[noreturn]] void fail_to_unpack(const std::filesystem::path& path, archive* reader) {
  const char* cause = archive_error_string(reader);
  fail_to_read(path, fmt::format("its packed data is damaged, encrypted or cut short{}",
                                 cause != nullptr ? ": " + shown(trimmed(cause)) : ""));
}

}  // namespace

std::vector<File> read_unpacked(const std::filesystem::path& path, const SizeCheck& check) {
  std::string stored = read_bytes(path, check);
  const bool named_packed = is_one_of(path.extension().string(), {".gz", ".bz2", ".xz"});
  const std::filesystem::path own_name = named_packed ? path.stem() : path;
  if (stored.empty()) return {{own_name, ""}};

  const Unpacker owner = new_unpacker();
  archive* reader = owner.get();
  if (archive_read_open_memory(reader, stored.data(), stored.size()) != ARCHIVE_OK)
    fail_to_unpack(path, reader);
  std::vector<File> files;
  std::size_t total = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = next_file(reader, entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK) fail_to_unpack(path, reader);
    if (files.size() == max_files) fail_to_read(path, "the archive holds too many files");
    const bool is_raw = archive_format(reader) == ARCHIVE_FORMAT_RAW;
    std::string& bytes = files.emplace_back(is_raw ? own_name : name_of(entry)).bytes;
    if (is_raw && archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE) {
      if (stored.starts_with("PK\3\4")) fail_to_unpack(path, reader);
      bytes = std::move(stored);
      break;
    }
    std::vector<char> chunk(chunk_size);
    for (la_ssize_t count = 0; (count = archive_read_data(reader, chunk.data(), chunk.size())) != 0;) {
      if (count < 0) fail_to_unpack(path, reader);
      ProgressScope::poll();
      check(total += count);
      bytes.append(chunk.data(), count);
    }
    const bool is_gzip =
        is_raw && archive_filter_count(reader) == 2 && archive_filter_code(reader, 0) == ARCHIVE_FILTER_GZIP;
    if (is_gzip && !fits_gzip_trailer(stored, bytes)) fail_to_unpack(path, reader);
  }
  return files;
}

File only_file(std::vector<File> files, const std::filesystem::path& path) {
  if (files.empty()) fail_to_read(path, "the archive holds no file");
  if (files.size() > 1)
    fail_to_read(path,
                 fmt::format("the archive holds {} files, such as {} and {}; unpack the one to read",
                             files.size(), shown(files[0].name.string()), shown(files[1].name.string())));
  return std::move(files.front());
}

std::string peek_unpacked(const std::filesystem::path& path, std::size_t count) {
  // Peeking into a pipe would take bytes from its real reader.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return {};
  const Unpacker reader = new_unpacker();
  archive_entry* entry = nullptr;
  if (archive_read_open_filename(reader.get(), path.c_str(), chunk_size) != ARCHIVE_OK ||
      next_file(reader.get(), entry) != ARCHIVE_OK)
    return {};
  std::string bytes(count, '\0');
  bytes.resize(std::max<la_ssize_t>(0, archive_read_data(reader.get(), bytes.data(), count)));
  return bytes;
}

}  // namespace inandout::formats
