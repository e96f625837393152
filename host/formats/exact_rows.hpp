#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "host/formats/source.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {

/// Whether the number is an integer or fraction with more digits than a double is sure to hold.
bool is_long_exact(std::string_view number);

/// Finds rows that differ in their exact numbers, but that rounding has made into one hyperplane. What lies
/// between two such rows would pass for flat.
class ExactRows {
 public:
  /// Takes the numbers of each constraint in turn, as they are written.
  void add(std::span<const std::string_view> numbers);

  /// Refuses such a pair of rows, and otherwise notes that numbers were rounded.
  void check(const Source& source, Polytope& polytope) const;

 private:
  struct Row {
    std::uint64_t fingerprint;  ///< the same for rows that are exact multiples of each other
    bool is_long;
  };

  std::vector<Row> rows_;
};

}  // namespace inandout::formats
