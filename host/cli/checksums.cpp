#include "host/cli/checksums.hpp"

#include <nmmintrin.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "kernels/archive.hpp"

namespace inandout::cli {
namespace {

/// Takes the whole words off `bytes`. Every row passes through here, and zlib's CRC would slow a fast run.
[[gnu::target("sse4.2")]] std::uint32_t add_words(std::string_view& bytes, std::uint64_t sum) {
  const std::size_t whole = bytes.size() / 8 * 8;
  for (std::size_t at = 0; at < whole; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, sizeof word);
    sum = _mm_crc32_u64(sum, word);
  }
  bytes.remove_prefix(whole);
  return sum;
}

}  // namespace

std::uint32_t checksum(std::string_view bytes, std::uint32_t before) {
  constexpr std::uint32_t polynomial = 0x82f63b78;
  std::uint32_t sum = __builtin_cpu_supports("sse4.2") ? add_words(bytes, ~before) : ~before;
  for (const char byte : bytes) {
    sum ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1) ^ (sum & 1) * polynomial;
  }
  return ~sum;
}

std::uint32_t checksum(const Polytope& polytope) {
  std::uint32_t sum = checksum(Archive::of(polytope.maximise, polytope.objective_constant));
  for (const Variable& variable : polytope.variables)
    sum = checksum(Archive::of(variable.name, variable.lower, variable.upper, variable.objective), sum);
  for (const Constraint& constraint : polytope.constraints) {
    Archive bytes;
    for (Term term : constraint.terms) bytes(term.variable, term.coefficient);
    sum = checksum(Archive::of(constraint.lower, constraint.upper), checksum(bytes.bytes(), sum));
  }
  return sum;
}

std::uint32_t checksum(const Target& target) {
  if (const auto* gaussian = std::get_if<Gaussian>(&target))
    return checksum(Archive::of(gaussian->mean, gaussian->sigma, gaussian->covariance));
  const auto* exponential = std::get_if<Exponential>(&target);
  return exponential != nullptr ? checksum(Archive::of(exponential->slope)) : 0;
}

void FileChecksum::extend(const std::filesystem::path& path, std::uint64_t limit) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size));
  for (std::string piece(1 << 17, '\0'); file && size < limit; size += file.gcount()) {
    file.read(piece.data(), static_cast<std::streamsize>(std::min(piece.size(), limit - size)));
    sum = checksum(std::string_view(piece).substr(0, file.gcount()), sum);
  }
}

}  // namespace inandout::cli
