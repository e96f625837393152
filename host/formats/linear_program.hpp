#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/formats/source.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

/// Numbers names in the order in which they first appear.
class NameIndex {
 public:
  std::size_t add(std::string_view name) {
    const auto [entry, is_new] = index_.try_emplace(std::string(name), names_.size());
    if (is_new) names_.emplace_back(name);
    return entry->second;
  }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto entry = index_.find(std::string(name));
    return entry == index_.end() ? std::nullopt : std::optional(entry->second);
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::unordered_map<std::string, std::size_t> index_;
  std::vector<std::string> names_;
};

/// An MPS or LP file, checked and written again in the plainest form of its format, with variable j named
/// "c<j>". HiGHS gets only such text, since on its own it takes a mistyped number for 0, skips unknown rows,
/// reads the name "inflow" as infinity times "low", and reports no lines.
struct LinearProgram {
  enum class Syntax { mps, lp };

  Syntax syntax;
  std::string text;
  NameIndex variables;
  std::vector<std::string> constraint_names;
};

/// Has HiGHS read the program.
Polytope feasible_set(const LinearProgram& program, const Source& source, const ReadOptions& options);

}  // namespace inandout::formats
