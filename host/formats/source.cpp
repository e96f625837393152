#include "host/formats/source.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include "inandout/error.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {
namespace {

constexpr std::size_t chunk_size = std::size_t{1} << 16;

[[noreturn]] void fail_to_read(const std::filesystem::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

void check_length(std::size_t length, const std::filesystem::path& path, std::size_t max_bytes) {
  if (length > max_bytes)
    fail_to_read(path, fmt::format("it holds more than the limit of {} MiB, unpacked", max_bytes >> 20));
}

std::string read_bytes(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::vector<char> chunk(chunk_size);
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    check_length(bytes.size() + count, path, max_bytes);
    bytes.append(chunk.data(), count);
  }
  if (!file || std::ferror(file.get()) != 0) fail_to_read(path, std::generic_category().message(errno));
  return bytes;
}

/// Does not use `gzread`, which can take a file that is cut short for a whole one.
std::string gunzip(std::string& packed, const std::filesystem::path& path, std::size_t max_bytes) {
  z_stream stream{};
  constexpr int expect_gzip_header = 16;
  if (inflateInit2(&stream, MAX_WBITS + expect_gzip_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = packed.size();

  std::string bytes;
  std::vector<char> chunk(chunk_size);
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
    if (status == Z_STREAM_END) inflateReset(&stream);  // parallel packers join several streams
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) fail_to_read(path, "its gzip data is damaged or cut short");
    const std::size_t count = chunk.size() - stream.avail_out;
    check_length(bytes.size() + count, path, max_bytes);
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i)
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  text.resize(kept);
}

}  // namespace

Source::Source(std::string name, std::string bytes) : name_(std::move(name)), text_(std::move(bytes)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  if (text_.find('\0') != std::string::npos)
    fail("the file is binary or UTF-16; save it as UTF-8 text, plain or gzipped");
  if (text_.find_first_not_of(" \t\r\n") == std::string::npos) fail("the file has no content");
  unify_line_ends(text_);
}

Source Source::read(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string bytes = read_bytes(path, max_bytes);
  if (bytes.starts_with("\x1F\x8B")) bytes = gunzip(bytes, path, max_bytes);
  return {path.string(), std::move(bytes)};
}

std::size_t Source::line_at(std::size_t offset) const {
  return 1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n');
}

void Source::fail(std::string_view cause) const { fail(0, cause); }

void Source::fail(std::size_t line, std::string_view cause) const {
  if (line == 0) throw InputError(fmt::format("{}: {}", name_, cause));
  throw InputError(fmt::format("{}, line {}: {}", name_, line, cause));
}

void Source::check_size(std::size_t variables, std::size_t constraints, std::size_t line) const {
  if (variables > max_variables)
    fail(line, fmt::format("{} variables are more than the limit of {}", variables, max_variables));
  if (constraints > max_constraints)
    fail(line, fmt::format("{} constraints are more than the limit of {}", constraints, max_constraints));
}

void Source::check_nesting(int depth, std::size_t offset) const {
  if (depth > max_nesting)
    fail(line_at(offset), fmt::format("nesting is deeper than the limit of {}", max_nesting));
}

}  // namespace inandout::formats
