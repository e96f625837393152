// Checks a MATLAB file, and has libmatio read it in a child process.
#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "host/formats/child.hpp"
#include "host/formats/mat_arrays.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/scratch_files.hpp"
#include "inandout/error.hpp"
#include "kernels/archive.hpp"

namespace inandout::formats {
namespace {

constexpr std::size_t header_size = 128;

// HDF5 can loop for ever on a damaged file. A sound one takes under a second for each megabyte.
constexpr std::size_t least_cpu_seconds = 30;
constexpr std::size_t bytes_per_cpu_second = std::size_t{1} << 18;

/// Unpacks a compressed variable only to count its bytes and to test its checksum.
void check_compressed(std::string_view packed, std::size_t& total, const SizeCheck& check,
                      const Source& source) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  std::vector<Bytef> chunk(chunk_size);
  for (int status = Z_OK; status != Z_STREAM_END; ProgressScope::poll()) {
    stream.next_out = chunk.data();
    stream.avail_out = chunk.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) source.fail(damaged_mat_file);
    check(total += chunk.size() - stream.avail_out);
  }
}

/// libmatio takes a version 5 file that is cut short or spoilt for a whole one. Each variable there is a
/// type, a length and that many bytes.
void check_version5(std::string_view bytes, const SizeCheck& check, const Source& source) {
  const bool swapped = bytes[header_size - 2] == 'M';
  const auto word = [&](std::size_t offset) {
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return swapped ? __builtin_bswap32(value) : value;
  };
  if (bytes[header_size - (swapped ? 4 : 3)] != 1) return;  // version 7.3, which HDF5 checks
  constexpr std::size_t tag_size = 8;
  std::size_t total = 0;
  for (std::size_t at = header_size; at < bytes.size(); at += tag_size + word(at + 4)) {
    source.tick();
    if (bytes.size() - at < tag_size || word(at + 4) > bytes.size() - at - tag_size)
      source.fail(damaged_mat_file);
    if (word(at) == MAT_T_COMPRESSED)
      check_compressed(bytes.substr(at + tag_size, word(at + 4)), total, check, source);
  }
}

/// libmatio opens files only by name, so what came from a pipe or an archive goes to a temporary file.
std::unique_ptr<ScratchFile> copy_unless_on_disk(std::string_view bytes,
                                                 const std::filesystem::path& origin) {
  std::error_code ignored;
  if (std::filesystem::file_size(origin, ignored) == bytes.size()) return nullptr;
  std::string name = std::filesystem::temp_directory_path(ignored) / "inandout-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  auto copy = descriptor < 0 ? nullptr : std::make_unique<ScratchFile>(name, descriptor);
  for (std::size_t at = 0; at < bytes.size(); at += chunk_size) {
    ProgressScope::poll();
    if (!write_all(descriptor, bytes.substr(at, chunk_size)))
      throw Error(
          fmt::format("cannot unpack {} to {}; set TMPDIR to a folder with room", origin.string(), name));
  }
  return copy;
}

void transfer(Archive& archive, Array& array) {
  archive(array.rows, array.columns, array.entries, array.fault);
  archive.list(array.words, [&](std::string& word) { archive(word); });
}

/// What the child sends: why the file is refused, or else an empty string and the arrays.
std::string load_and_pack(const Matio& library, const std::string& path) {
  Archive archive;
  try {
    std::string no_refusal;
    archive(no_refusal);
    for (auto& [key, array] : load_mat_arrays(library, path)) {
      std::string name = key;
      archive(name);
      transfer(archive, array);
    }
  } catch (const InputError& error) {
    return Archive::of(std::string(error.what()));
  }
  return archive.bytes();
}

}  // namespace

bool is_mat(std::string_view bytes) {
  if (bytes.size() < header_size) return false;
  using namespace std::string_view_literals;
  const std::string_view version = bytes.substr(header_size - 4, 4);
  return version == "\0\1IM"sv || version == "\0\2IM"sv || version == "\1\0MI"sv || version == "\2\0MI"sv;
}

Polytope read_mat(std::string_view bytes, const std::filesystem::path& path) {
  const Source source(path.string());
  check_version5(bytes, at_most(max_unpacked_bytes, path), source);
  const Matio library;
  const std::unique_ptr<ScratchFile> copy = copy_unless_on_disk(bytes, path);
  const std::size_t cpu_seconds = least_cpu_seconds + bytes.size() / bytes_per_cpu_second;
  std::optional<std::string> sent =
      run_in_child([&] { return load_and_pack(library, copy ? copy->path() : path); }, cpu_seconds, path);
  if (!sent) source.fail("the MATLAB file is damaged, or needs too much memory or time");

  Archive archive(std::move(*sent));
  if (const auto refusal = archive.next<std::string>(); !refusal.empty()) source.fail(refusal);
  Arrays arrays;
  for (; archive.unread() > 0; ProgressScope::poll()) transfer(archive, arrays[archive.next<std::string>()]);
  return polytope_of(arrays, source);
}

}  // namespace inandout::formats
