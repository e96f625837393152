#include "host/formats/source.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>
#include <vector>

#include "inandout/error.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {
namespace {

[[noreturn]] void fail_to_read(const std::filesystem::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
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
  // zlib passes through a file that is not gzipped.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) fail_to_read(path, std::generic_category().message(errno));

  std::string bytes;
  std::vector<char> chunk(std::size_t{1} << 18);
  for (;;) {
    gzclearerr(file.get());  // makes zlib notice a cut that falls exactly between two chunks
    const int count = gzread(file.get(), chunk.data(), chunk.size());
    // A file that is cut short still gives data, and the next read would clear the error.
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) fail_to_read(path, std::generic_category().message(errno));
    if (status != Z_OK) fail_to_read(path, "its gzip data is damaged or cut short");
    if (count <= 0) break;
    if (bytes.size() + count > max_bytes)
      fail_to_read(path, fmt::format("it holds more than the limit of {} MiB, unpacked", max_bytes >> 20));
    bytes.append(chunk.data(), count);
  }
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
