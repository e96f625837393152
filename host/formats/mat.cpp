// Checks a MATLAB file, and has libmatio read it in a child process.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "host/formats/child.hpp"
#include "host/formats/mat_arrays.hpp"
#include "host/formats/readers.hpp"
#include "inandout/error.hpp"
#include "kernels/archive.hpp"

namespace inandout::formats {
namespace {

constexpr std::size_t header_size = 128;
constexpr std::string_view damaged = "the MATLAB file is damaged or cut short";

/// Unpacks a compressed variable only to count its bytes and to test its checksum.
void check_compressed(std::string_view packed, std::size_t& total, const SizeCheck& check,
                      const Source& source) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  std::vector<Bytef> chunk(1 << 16);
  for (int status = Z_OK; status != Z_STREAM_END; ProgressScope::poll()) {
    stream.next_out = chunk.data();
    stream.avail_out = chunk.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) source.fail(damaged);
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
    if (bytes.size() - at < tag_size || word(at + 4) > bytes.size() - at - tag_size) source.fail(damaged);
    if (word(at) == MAT_T_COMPRESSED)
      check_compressed(bytes.substr(at + tag_size, word(at + 4)), total, check, source);
  }
}

/// libmatio opens files only by name, so what came from a pipe or an archive goes to a temporary file.
class NamedBytes {
 public:
  NamedBytes(std::string_view bytes, const std::filesystem::path& origin) : name_(origin) {
    std::error_code ignored;
    if (std::filesystem::file_size(origin, ignored) == bytes.size()) return;
    name_ = std::filesystem::temp_directory_path(ignored) / "inandout-XXXXXX";
    const Descriptor copy(::mkostemp(name_.data(), O_CLOEXEC));
    if (copy.get() >= 0) remover_.reset(name_.c_str());
    for (constexpr std::size_t piece = 1 << 22; !bytes.empty();
         bytes.remove_prefix(std::min(piece, bytes.size()))) {
      ProgressScope::poll();
      if (!write_all(copy.get(), bytes.substr(0, piece)))
        throw Error(
            fmt::format("cannot unpack {} to {}; set TMPDIR to a folder with room", origin.string(), name_));
    }
  }

  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::unique_ptr<const char, int (*)(const char*)> remover_{nullptr, ::unlink};
};

void transfer(Archive& archive, Array& array) {
  std::size_t words = array.words.size();
  archive(array.rows, array.columns, array.entries, array.fault, words);
  array.words.resize(words);
  for (std::string& word : array.words) archive(word);
}

/// What the child sends: why the file is refused, which is empty if it is not, and then the arrays.
std::string load_and_pack(const Matio& library, const std::string& path) {
  Arrays arrays;
  std::string refusal;
  try {
    arrays = load_mat_arrays(library, path);
  } catch (const InputError& error) {
    refusal = error.what();
  }
  Archive archive;
  std::size_t count = arrays.size();
  archive(refusal, count);
  for (auto& [key, array] : arrays) {
    std::string name = key;
    archive(name);
    transfer(archive, array);
  }
  arrays.clear();  // to make room for the copy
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
  const Matio& library = matio();
  const NamedBytes file(bytes, path);
  // HDF5 can loop for ever on a damaged file. A sound one takes under a second for each megabyte.
  const std::size_t cpu_seconds = 30 + (bytes.size() >> 18);
  std::optional<std::string> sent =
      run_in_child([&] { return load_and_pack(library, file.name()); }, cpu_seconds, path);
  if (!sent) source.fail("the MATLAB file is damaged, or needs too much memory or time");

  Archive archive(std::move(*sent));
  if (const auto refusal = archive.next<std::string>(); !refusal.empty()) source.fail(refusal);
  Arrays arrays;
  for (auto left = archive.next<std::size_t>(); left > 0; --left) {
    transfer(archive, arrays[archive.next<std::string>()]);
    ProgressScope::poll();
  }
  return polytope_of(arrays, source);
}

}  // namespace inandout::formats
