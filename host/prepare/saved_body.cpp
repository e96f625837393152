// The file of a prepared body; docs/preparation.md gives its layout.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "host/formats/atomic_file.hpp"
#include "host/formats/unpack.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/quantities.hpp"
#include "inandout/error.hpp"
#include "kernels/archive.hpp"

namespace inandout {
namespace {

static_assert(std::endian::native == std::endian::little, "the file is little-endian");

constexpr std::string_view signature = "\x89inandout body\r\n";
constexpr std::uint32_t version = 2;

/// Booleans as the bits of one byte, lowest first.
void transfer_flags(Archive& archive, std::initializer_list<bool*> flags) {
  std::uint8_t byte = 0;
  for (int bit = 0; const bool* flag : flags) byte |= static_cast<int>(*flag) << bit++;
  archive(byte);
  if (!archive.loading()) return;
  for (int bit = 0; bool* flag : flags) *flag = (byte >> bit++ & 1) != 0;
}

void transfer(Archive& archive, Prepared& body) {
  Polytope& polytope = body.polytope;
  Frame& frame = body.frame;
  archive.list(polytope.variables, [&](Variable& variable) {
    archive(variable.name, variable.lower, variable.upper, variable.objective);
  });
  archive.list(polytope.constraints, [&](Constraint& constraint) {
    archive(constraint.name, constraint.lower, constraint.upper);
    archive.list(constraint.terms, [&](Term& term) { archive(term.variable, term.coefficient); });
  });
  transfer_flags(archive, {&polytope.maximise, &polytope.quadratic_objective});
  archive(polytope.objective_constant, body.status, body.diagnosis, body.caveat);
  archive(frame.dimension, frame.log_jacobian, frame.normals, frame.offsets, frame.basis, frame.shift);
  archive.list(body.limits, [&](Limit& limit) {
    archive(limit.quantity);
    transfer_flags(archive, {&limit.upper});
  });
}

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far = 0) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// A right checksum shows only that the file is as it was written, perhaps by another program.
bool is_consistent(const Prepared& body) {
  const Frame& frame = body.frame;
  const bool solid = body.status == Status::bounded || body.status == Status::unbounded;
  if (!solid && body.status != Status::empty && body.status != Status::point) return false;
  const std::size_t variables = body.status == Status::empty ? 0 : body.polytope.variables.size();
  const auto d = static_cast<std::size_t>(frame.dimension);
  const auto finite = [](const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  const auto known = [&](Limit limit) {
    return limit.quantity >= 0 && limit.quantity < prepare::quantity_count(body.polytope);
  };
  return d <= variables && solid == (d > 0) && frame.shift.size() == variables &&
         frame.basis.size() == variables * d && frame.normals.size() == frame.offsets.size() * d &&
         body.limits.size() == frame.offsets.size() &&
         (body.status != Status::bounded || body.limits.size() > d) &&
         std::ranges::all_of(body.limits, known) && finite(frame.normals) && finite(frame.offsets) &&
         finite(frame.basis) && finite(frame.shift) && std::isfinite(frame.log_jacobian) &&
         std::ranges::all_of(frame.offsets, [](double offset) { return offset > 0; });
}

/// Loads what follows the version.
Prepared parse(Archive& archive) {
  constexpr std::size_t checksum_size = sizeof(std::uint32_t);
  const std::string_view file = archive.bytes();
  const std::string_view content = file.substr(0, file.size() - checksum_size);
  if (!file.ends_with(Archive::of(checksum_of(content)))) throw InputError("its checksum is wrong");
  Prepared body;
  transfer(archive, body);
  prepare::validate(body.polytope);
  if (archive.unread() != checksum_size || !is_consistent(body))
    throw InputError("its parts do not fit together");
  return body;
}

/// A packed body's size shows only as it grows.
std::string read_within_memory(const std::filesystem::path& path) {
  constexpr double memory_per_byte = 2.5;  // the bytes, the body made of them, and room for both to grow
  std::size_t allowed = 0;
  const auto check = [&](std::size_t size) {
    if (size <= allowed) return;
    prepare::require_memory(memory_per_byte * static_cast<double>(size), "loading " + path.string());
    allowed = size + size / 8;
  };
  return formats::only_file(formats::read_unpacked(path, check), path).bytes;
}

}  // namespace

bool Body::is_saved(const std::filesystem::path& path) {
  return formats::peek_unpacked(path, signature.size()) == signature;
}

Body Body::load(const std::filesystem::path& path, const Control& control) {
  if (!is_saved(path)) throw InputError(fmt::format("{}: cannot be read as a prepared body", path.string()));
  const Progress progress(control);
  const ProgressScope stage(progress, "reading");
  Archive archive(read_within_memory(path));
  std::uint32_t found = 0;
  try {
    archive.next<std::array<char, signature.size()>>();
    archive(found);
    if (found == version) return Body(std::make_shared<const Prepared>(parse(archive)));
  } catch (const InputError& fault) {
    throw InputError(
        fmt::format("{}: the prepared body is damaged: {}; prepare it again", path.string(), fault.what()));
  }
  throw InputError(
      fmt::format("{}: the prepared body has format version {}, but this program reads version {}",
                  path.string(), found, version));
}

void Body::save(const std::filesystem::path& path) const {
  if (prepared_->frame.oracle) throw InputError("a body given by an oracle cannot be saved");
  formats::AtomicFile file(path);
  const std::string head = std::string(signature) + Archive::of(version);
  Archive archive;
  transfer(archive, const_cast<Prepared&>(*prepared_));  // saving changes nothing
  file.write(head);
  file.write(archive.bytes());
  file.write(Archive::of(checksum_of(archive.bytes(), checksum_of(head))));
  file.commit();
}

}  // namespace inandout
