#pragma once

#include <optional>
#include <string_view>

#include "host/formats/text.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {

/// How a row's sum compares with its right-hand side.
enum class Sense { at_most, at_least, equal };

inline std::optional<Sense> parse_sense(std::string_view word) {
  if (is_one_of(word, {"<=", "<", "=<", "≤", "l", "le", "leq"})) return Sense::at_most;
  if (is_one_of(word, {">=", ">", "=>", "≥", "g", "ge", "geq"})) return Sense::at_least;
  if (is_one_of(word, {"=", "==", "e", "eq"})) return Sense::equal;
  return std::nullopt;
}

inline void set_side(Constraint& constraint, Sense sense, double side) {
  constraint.lower = sense == Sense::at_most ? -infinity : side;
  constraint.upper = sense == Sense::at_least ? infinity : side;
}

}  // namespace inandout::formats
