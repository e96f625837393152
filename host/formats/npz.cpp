// NumPy's .npz: a zip archive of .npy files, each a header in Python's syntax and then the items.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "host/formats/arrays.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

constexpr std::string_view signature = "\x93NUMPY";

struct Layout {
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

template <class Number>
Number load(std::string_view item, bool big_endian) {
  std::array<char, sizeof(Number)> bytes{};
  item.copy(bytes.data(), bytes.size());
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<Number>(bytes);
}

std::optional<Layout> parse_header(std::string_view bytes) {
  if (bytes.size() < 12 || !bytes.starts_with(signature)) return std::nullopt;
  const bool is_short = bytes[6] == 1;
  const std::size_t start = is_short ? 10 : 12;
  const std::size_t length =
      is_short ? load<std::uint16_t>(bytes.substr(8), false) : load<std::uint32_t>(bytes.substr(8), false);
  if (length > bytes.size() - start) return std::nullopt;
  const std::string_view header = bytes.substr(start, length);
  const std::string_view type = field(header, "'descr'", '\'', '\'');
  if (type.size() < 2 || header.find("'shape'") == std::string_view::npos) return std::nullopt;

  Layout layout{type[1],
                std::min(parse_count(type.substr(2)).value_or(0), bytes.size()),
                type[0] == '>',
                trimmed(field(header, "'fortran_order'", ':', ',')) == "True",
                {},
                bytes.substr(start + length)};
  if (field(header, "'descr'", ':', '\'').find('[') != std::string_view::npos) layout.kind = 'V';  // records
  if (layout.kind == 'U') layout.item_size *= 4;
  std::string shape(field(header, "'shape'", '(', ')'));
  std::ranges::replace(shape, ',', ' ');
  for (std::string_view rest = shape; !first_word(rest).empty();) {
    const auto size = parse_count(take_word(rest));
    if (!size || *size > UINT32_MAX) return std::nullopt;
    layout.shape.push_back(*size);
  }
  return layout;
}

/// Integers past 53 bits give none, since rounding them may flatten the body.
template <class Number>
std::optional<double> exactly(std::string_view item, const Layout& layout) {
  const auto value = load<Number>(item, layout.big_endian);
  const auto rounded = static_cast<double>(value);
  if (std::is_integral_v<Number> && static_cast<long double>(value) != rounded) return std::nullopt;
  return rounded;
}

using Loader = std::optional<double> (*)(std::string_view, const Layout&);

Loader loader_for(const Layout& layout) {
  const std::string type = fmt::format("{}{}", layout.kind, layout.item_size);
  for (const auto& [name, loader] :
       std::initializer_list<std::pair<std::string_view, Loader>>{{"f8", exactly<double>},
                                                                  {"f4", exactly<float>},
                                                                  {"b1", exactly<std::uint8_t>},
                                                                  {"i1", exactly<std::int8_t>},
                                                                  {"i2", exactly<std::int16_t>},
                                                                  {"i4", exactly<std::int32_t>},
                                                                  {"i8", exactly<std::int64_t>},
                                                                  {"u1", exactly<std::uint8_t>},
                                                                  {"u2", exactly<std::uint16_t>},
                                                                  {"u4", exactly<std::uint32_t>},
                                                                  {"u8", exactly<std::uint64_t>}})
    if (type == name) return loader;
  return nullptr;
}

std::string word_of(std::string_view item, const Layout& layout) {
  if (layout.kind == 'S') return std::string(item.substr(0, item.find('\0')));
  std::string word;
  for (; !item.empty() && load<std::uint32_t>(item, false) != 0; item.remove_prefix(4))
    append_utf8(word, load<std::uint32_t>(item, layout.big_endian));
  return word;
}

/// Gives the fault, if there is one.
std::string fill(Array& array, const Layout& layout, const Source& source) {
  const bool is_text = layout.kind == 'U' || layout.kind == 'S';
  const Loader loader = loader_for(layout);
  if (layout.kind == 'O')
    return "holds Python objects; save a plain array, with np.inf for None, toarray() for a sparse matrix, "
           "and dtype=str for names";
  if (!is_text && loader == nullptr) return "is of a type that is not read; save it as float64";
  if (layout.shape.size() > 2) return "has more than two axes";
  const std::size_t count = array.rows * array.columns;
  if (count == 0) return {};
  if (layout.item_size == 0 || count > layout.items.size() / layout.item_size) return "is cut short";
  if (is_text && count > max_constraints) return "holds too many words";

  for (std::size_t k = 0; k < count; ++k) {
    source.tick();
    const std::string_view item = layout.items.substr(k * layout.item_size, layout.item_size);
    if (is_text) {
      array.words.push_back(word_of(item, layout));
      continue;
    }
    const auto value = loader(item, layout);
    if (!value) return "holds integers that the 53 bits of a double cannot; round them with astype(float)";
    if (*value == 0) continue;
    const auto row = static_cast<std::uint32_t>(layout.by_columns ? k % array.rows : k / array.columns);
    const auto column = static_cast<std::uint32_t>(layout.by_columns ? k / array.rows : k % array.columns);
    if (array.entries.size() == max_array_entries) return "holds too many numbers";
    array.entries.push_back({row, column, *value});
  }
  return {};
}

Array read_npy(std::string_view bytes, const Source& source) {
  Array array;
  const std::optional<Layout> layout = parse_header(bytes);
  if (!layout) {
    array.fault = "has a damaged header";
    return array;
  }
  // An array with one axis is a row.
  array.rows = layout->shape.size() > 1 ? layout->shape.front() : 1;
  array.columns = layout->shape.empty() ? 1 : layout->shape.back();
  array.fault = fill(array, *layout, source);
  return array;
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
    arrays[name] = is_wanted(name) ? read_npy(file.bytes, source) : Array{};
  }
  return polytope_of(arrays, source);
}

}  // namespace inandout::formats
