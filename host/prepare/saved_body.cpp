// The file of a prepared body; docs/preparation.md gives its layout.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "host/formats/atomic_file.hpp"
#include "host/formats/unpack.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/quantities.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

static_assert(std::endian::native == std::endian::little, "the file is little-endian");

constexpr std::string_view signature = "\x89inandout body\r\n";
constexpr std::uint32_t version = 2;

/// Takes the fields in the file's order, for a `Writer` or a `Reader`.
template <class Archive, class Content>
void transfer(Archive& archive, Content& body) {
  archive.list(body.polytope.variables, [&](auto& variable) {
    archive.array(variable.name);
    archive.numbers(variable.lower, variable.upper, variable.objective);
  });
  archive.list(body.polytope.constraints, [&](auto& constraint) {
    archive.array(constraint.name);
    archive.numbers(constraint.lower, constraint.upper);
    archive.list(constraint.terms, [&](auto& term) { archive.numbers(term.variable, term.coefficient); });
  });
  archive.flags(body.polytope.maximise, body.polytope.quadratic_objective);
  archive.numbers(body.polytope.objective_constant, body.status);
  archive.array(body.diagnosis);
  archive.array(body.caveat);
  archive.numbers(body.frame.dimension, body.frame.log_jacobian);
  for (auto* values : {&body.frame.normals, &body.frame.offsets, &body.frame.basis, &body.frame.shift})
    archive.array(*values);
  archive.list(body.limits, [&](auto& limit) {
    archive.numbers(limit.quantity);
    archive.flag(limit.upper);
  });
}

std::uint32_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct Writer {
  std::string bytes{signature};

  void raw(const void* data, std::size_t size) {
    if (size > 0) bytes.append(static_cast<const char*>(data), size);
  }
  void numbers(const auto&... values) { (raw(&values, sizeof values), ...); }
  void flag(bool value) { numbers(static_cast<std::uint8_t>(value)); }
  void flags(bool first, bool second) {
    numbers(static_cast<std::uint8_t>((first ? 1 : 0) | (second ? 2 : 0)));
  }
  void array(const auto& items) {
    numbers(std::uint64_t{items.size()});
    raw(items.data(), items.size() * sizeof items[0]);
  }
  void list(const auto& items, const auto& transfer_item) {
    numbers(std::uint64_t{items.size()});
    for (const auto& item : items) transfer_item(item);
  }
};

struct Reader {
  std::string_view bytes;

  void raw(void* data, std::size_t size) {
    if (size > bytes.size()) throw InputError("it ends too soon");
    if (size > 0) std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  void numbers(auto&... values) { (raw(&values, sizeof values), ...); }
  void flag(bool& value) {
    std::uint8_t byte = 0;
    numbers(byte);
    value = byte != 0;
  }
  void flags(bool& first, bool& second) {
    std::uint8_t byte = 0;
    numbers(byte);
    first = (byte & 1) != 0;
    second = (byte & 2) != 0;
  }
  std::size_t count(std::size_t item_size) {
    std::uint64_t items = 0;
    numbers(items);
    if (items > bytes.size() / item_size) throw InputError("a list is longer than the file");
    return items;
  }
  void array(auto& items) {
    items.resize(count(sizeof items[0]));
    raw(items.data(), items.size() * sizeof items[0]);
  }
  void list(auto& items, const auto& transfer_item) {
    for (std::size_t left = count(1); left > 0; --left) transfer_item(items.emplace_back());
  }
};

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

/// Reads what follows the version in a whole file.
Prepared parse(std::string_view file, Reader reader) {
  std::uint32_t checksum = 0;
  if (reader.bytes.size() < sizeof checksum) throw InputError("it ends too soon");
  Reader{file.substr(file.size() - sizeof checksum)}.numbers(checksum);
  if (checksum != checksum_of(file.substr(0, file.size() - sizeof checksum)))
    throw InputError("its checksum is wrong");
  reader.bytes.remove_suffix(sizeof checksum);
  Prepared body;
  transfer(reader, body);
  prepare::validate(body.polytope);
  if (!reader.bytes.empty() || !is_consistent(body)) throw InputError("its parts do not fit together");
  return body;
}

/// A packed body's size shows only as it grows.
std::string read_within_memory(const std::filesystem::path& path, const Control& control) {
  formats::Pulse pulse(control);
  std::size_t allowed = 0;
  const auto check = [&](std::size_t size) {
    if (size <= allowed) return;
    prepare::require_memory(2.5 * static_cast<double>(size), "loading " + path.string());
    allowed = size + size / 8;
  };
  return formats::only_file(formats::read_unpacked(path, pulse, check), path).bytes;
}

}  // namespace

bool Body::is_saved(const std::filesystem::path& path) {
  return formats::peek_unpacked(path, signature.size()) == signature;
}

Body Body::load(const std::filesystem::path& path, const Control& control) {
  if (!is_saved(path)) throw InputError(fmt::format("{}: cannot be read as a prepared body", path.string()));
  const std::string file = read_within_memory(path, control);
  std::uint32_t found = 0;
  try {
    Reader reader{std::string_view(file).substr(std::min(signature.size(), file.size()))};
    reader.numbers(found);
    if (found == version) return Body(std::make_shared<const Prepared>(parse(file, reader)));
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
  Writer writer;
  writer.numbers(version);
  transfer(writer, *prepared_);
  writer.numbers(checksum_of(writer.bytes));
  file.write(writer.bytes);
  file.commit();
}

}  // namespace inandout
