#include "host/run/checksums.hpp"

#include <crc32c/crc32c.h>

#include <algorithm>
#include <fstream>

#include "kernels/archive.hpp"

namespace inandout::run {

std::uint32_t checksum(std::string_view bytes, std::uint32_t before) {
  return crc32c::Extend(before, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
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

void FileChecksum::extend(const std::filesystem::path& path, std::uint64_t limit) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size));
  for (std::string piece(1 << 17, '\0'); file && size < limit; size += file.gcount()) {
    file.read(piece.data(), static_cast<std::streamsize>(std::min(piece.size(), limit - size)));
    sum = checksum(std::string_view(piece).substr(0, file.gcount()), sum);
  }
}

}  // namespace inandout::run
