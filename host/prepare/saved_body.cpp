// The file of a prepared body; docs/preparation.md gives its layout.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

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
/// The second adds the patterns of a sparse frame, and its dense form.
constexpr std::uint32_t dense_version = 2;
constexpr std::uint32_t sparse_version = 3;

/// Booleans as the bits of one byte, lowest first.
void transfer_flags(Archive& archive, std::initializer_list<bool*> flags) {
  std::uint8_t byte = 0;
  for (int bit = 0; const bool* flag : flags) byte |= static_cast<int>(*flag) << bit++;
  archive(byte);
  if (!archive.loading()) return;
  for (int bit = 0; bool* flag : flags) *flag = (byte >> bit++ & 1) != 0;
}

void transfer(Archive& archive, Prepared& body, std::uint32_t version) {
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
  if (version == dense_version) return;
  for (Pattern* pattern : {&frame.normal_pattern, &frame.basis_pattern})
    archive(pattern->starts, pattern->columns);
  std::shared_ptr<const Prepared> dense = body.dense->finished();
  bool rounded = dense != nullptr;
  transfer_flags(archive, {&rounded});
  if (!rounded) return;
  if (archive.loading()) body.dense->body = dense = std::make_shared<Prepared>();
  transfer(archive, const_cast<Prepared&>(*dense), dense_version);
}

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far = 0) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

bool has_shape(const Rows& rows, std::size_t count) {
  if (!rows.is_sparse()) return rows.values.size() == count * rows.width;
  const auto& [starts, columns] = *rows.pattern;
  if (rows.count() != count || starts.front() != 0 || !std::ranges::is_sorted(starts) ||
      starts.back() != columns.size() || columns.size() != rows.values.size())
    return false;
  for (std::size_t row = 0; row < count; ++row)
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k)
      if (columns[k] < (k > starts[row] ? columns[k - 1] + 1 : 0) || columns[k] >= rows.width) return false;
  return true;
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
         has_shape(frame.basis_rows(), variables) && has_shape(frame.normal_rows(), frame.offsets.size()) &&
         frame.is_sparse() == frame.normal_pattern.is_sparse() && (solid || !frame.is_sparse()) &&
         body.limits.size() == frame.offsets.size() &&
         (body.status != Status::bounded || body.limits.size() > d) &&
         std::ranges::all_of(body.limits, known) && finite(frame.normals) && finite(frame.offsets) &&
         finite(frame.basis) && finite(frame.shift) && std::isfinite(frame.log_jacobian) &&
         std::ranges::all_of(frame.offsets, [](double offset) { return offset > 0; });
}

/// Loads what follows the version.
Prepared parse(Archive& archive, std::uint32_t version) {
  constexpr std::size_t checksum_size = sizeof(std::uint32_t);
  const std::string_view file = archive.bytes();
  const std::string_view content = file.substr(0, file.size() - checksum_size);
  if (!file.ends_with(Archive::of(checksum_of(content)))) throw InputError("its checksum is wrong");
  Prepared body;
  transfer(archive, body, version);
  const Prepared& dense = body.dense->body ? *body.dense->body : body;
  for (const Prepared* form : {&std::as_const(body), &dense}) prepare::validate(form->polytope);
  if (archive.unread() != checksum_size || !is_consistent(body) ||
      (&dense != &body && !is_consistent(dense)) || dense.frame.variables() != body.frame.variables())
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
    if (found == dense_version || found == sparse_version)
      return Body(std::make_shared<const Prepared>(parse(archive, found)));
  } catch (const InputError& fault) {
    throw InputError(
        fmt::format("{}: the prepared body is damaged: {}; prepare it again", path.string(), fault.what()));
  }
  throw InputError(
      fmt::format("{}: the prepared body has format version {}, but this program reads versions {} and {}",
                  path.string(), found, dense_version, sparse_version));
}

void Body::save(const std::filesystem::path& path) const {
  if (prepared_->frame.oracle) throw InputError("a body given by an oracle cannot be saved");
  formats::AtomicFile file(path);
  const std::uint32_t version = prepared_->frame.is_sparse() ? sparse_version : dense_version;
  const std::string head = std::string(signature) + Archive::of(version);
  Archive archive;
  transfer(archive, const_cast<Prepared&>(*prepared_), version);  // saving changes nothing
  file.write(head);
  file.write(archive.bytes());
  file.write(Archive::of(checksum_of(archive.bytes(), checksum_of(head))));
  file.commit();
}

}  // namespace inandout
