// NumPy's .npz: a zip archive of .npy files, each a header in Python's syntax and then the items.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "host/formats/arrays.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

constexpr std::string_view signature = "\x93NUMPY";

struct NpyFile {
  char kind = 0;
  std::size_t item_size = 0;
  bool big_endian = false;
  bool by_columns = false;
  std::vector<std::size_t> shape;
  std::string_view items;
};

/// The text between `open` and `close` that follows the key.
std::string_view field(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t at = header.find(key);
  const std::size_t first = at == std::string_view::npos ? at : header.find(open, at + key.size());
  if (first == std::string_view::npos) return {};
  return header.substr(first + 1, header.find(close, first + 1) - first - 1);
}

/// Reads one item of at most 8 bytes.
long double load(ItemReader read, std::string_view item, bool big_endian) {
  if (!big_endian) return read(item.data(), 0);
  std::array<char, sizeof(double)> reversed{};
  std::ranges::reverse_copy(item, reversed.begin());
  return read(reversed.data(), 0);
}

std::optional<NpyFile> parse_header(std::string_view bytes) {
  // Two bytes of version follow the signature, then the header's length: two bytes in version 1, else four.
  constexpr std::size_t length_offset = signature.size() + 2;
  if (bytes.size() < length_offset + 4 || !bytes.starts_with(signature)) return std::nullopt;
  const bool is_short = bytes[signature.size()] == 1;
  const std::size_t start = length_offset + (is_short ? 2 : 4);
  const auto length = static_cast<std::size_t>(item_reader(is_short ? "u2" : "u4")(&bytes[length_offset], 0));
  if (length > bytes.size() - start) return std::nullopt;
  const std::string_view header = bytes.substr(start, length);
  const std::string_view type = field(header, "'descr'", '\'', '\'');
  if (type.size() < 2 || header.find("'shape'") == std::string_view::npos) return std::nullopt;

  NpyFile file{type[1],
               std::min(parse_count(type.substr(2)).value_or(0), bytes.size()),
               type[0] == '>',
               trimmed(field(header, "'fortran_order'", ':', ',')) == "True",
               {},
               bytes.substr(start + length)};
  if (field(header, "'descr'", ':', '\'').find('[') != std::string_view::npos) file.kind = 'V';  // records
  if (file.kind == 'U') file.item_size *= 4;
  std::string shape(field(header, "'shape'", '(', ')'));
  std::ranges::replace(shape, ',', ' ');
  for (std::string_view rest = shape; !first_word(rest).empty();) {
    const auto size = parse_count(take_word(rest));
    if (!size || *size > UINT32_MAX) return std::nullopt;
    file.shape.push_back(*size);
  }
  return file;
}

std::string word_of(std::string_view item, const NpyFile& file) {
  if (file.kind == 'S') return std::string(item.substr(0, item.find('\0')));
  std::string word;
  static const ItemReader read = item_reader("u4");
  for (; !item.empty() && read(item.data(), 0) != 0; item.remove_prefix(4))
    append_utf8(word, static_cast<std::size_t>(load(read, item.substr(0, 4), file.big_endian)));
  return word;
}

/// Gives the fault, if there is one.
std::string fill(Array& array, const NpyFile& file, const Source& source) {
  // An array with one axis is a row.
  array.rows = file.shape.size() > 1 ? file.shape.front() : 1;
  array.columns = file.shape.empty() ? 1 : file.shape.back();
  const bool is_text = file.kind == 'U' || file.kind == 'S';
  const ItemReader read = item_reader(fmt::format("{}{}", file.kind, file.item_size));
  if (file.kind == 'O')
    return "holds Python objects; save a plain array, with np.inf for None, toarray() for a sparse matrix, "
           "and dtype=str for names";
  if (!is_text && read == nullptr) return "is of a type that is not read; save it as float64";
  if (file.shape.size() > 2) return "has more than two axes";
  const std::size_t count = array.rows * array.columns;
  if (count == 0) return {};
  if (file.item_size == 0 || count > file.items.size() / file.item_size) return "is cut short";
  if (is_text && count > max_constraints) return "holds too many words";

  for (std::size_t k = 0; k < count; ++k) {
    source.tick();
    const std::string_view item = file.items.substr(k * file.item_size, file.item_size);
    if (is_text) {
      array.words.push_back(word_of(item, file));
      continue;
    }
    const std::size_t row = file.by_columns ? k % array.rows : k / array.columns;
    const std::size_t column = file.by_columns ? k / array.rows : k % array.columns;
    if (!array.add(row, column, load(read, item, file.big_endian)))
      return "holds integers that the 53 bits of a double cannot; round them with astype(float)";
    if (array.entries.size() > max_array_entries) return "holds too many numbers";
  }
  return {};
}

}  // namespace

bool is_npz(const std::vector<File>& files) {
  return !files.empty() &&
         std::ranges::all_of(files, [](const File& file) { return file.bytes.starts_with(signature); });
}

Polytope read_npz(const std::vector<File>& files, const Source& source) {
  Arrays arrays;
  for (const File& file : files) {
    const std::string name = file.name.stem().string();
    Array& array = arrays[name] = {};
    if (!is_wanted(name)) continue;
    const std::optional<NpyFile> npy = parse_header(file.bytes);
    array.fault = npy ? fill(array, *npy, source) : "has a damaged header";
  }
  return polytope_of(arrays, source);
}

}  // namespace inandout::formats
