#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/source.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {

/// A matrix of numbers or a list of words, as MATLAB or NumPy saved it.
struct Array {
  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    double value;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Entry> entries;  ///< those that are not 0; a row's come in the order of their columns
  std::vector<std::string> words;
  std::string fault;  ///< why the content is missing, such as "is complex"; harmless until it is needed

  /// Gives false for an integer past 53 bits, since rounding it may flatten the body.
  bool add(std::size_t row, std::size_t column, long double value);
};

/// Reads the number at an index of a block in this machine's byte order.
using ItemReader = long double (*)(const void* block, std::size_t index);

/// For a type as NumPy names it, such as "f8" or "u2"; null for one that is not read.
ItemReader item_reader(std::string_view type);

using Arrays = std::map<std::string, Array, std::less<>>;

/// As many numbers as the largest file holds in double precision.
inline constexpr std::size_t max_array_entries = std::size_t{64} << 20;

/// Whether `polytope_of` may need the content of an array of this name, and not just its presence.
bool is_wanted(std::string_view name);

/// Whether an array of this name is the matrix of a model.
bool is_matrix_name(std::string_view name);

/// Reads a COBRA toolbox model, S v = b, or else a plain system, A x <= b.
Polytope polytope_of(const Arrays& arrays, const Source& source);

}  // namespace inandout::formats
