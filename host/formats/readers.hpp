#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "host/formats/source.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

inline constexpr std::string_view vertex_list_advice =
    "this is a V-representation (a list of vertices), but inequalities are needed; convert it with "
    "`lrs body.ext body.ine` or cddlib's `scdd body.ext`";

/// How messages refer to a constraint that has no name of its own.
inline std::string row_name(std::size_t row, std::size_t line) {
  return fmt::format("row {} (line {})", row, line);
}

/// The H-representation of cdd and lrs: rows b, -a_1, ..., -a_d between `begin` and `end`.
Polytope read_ine(const Source& source);

}  // namespace inandout::formats
