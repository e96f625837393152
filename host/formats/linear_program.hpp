#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>

#include "host/formats/source.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

/// What the MPS and LP readers build. Names must point into the source's text.
class LinearProgram {
 public:
  explicit LinearProgram(const Source& source) : source_(source) { polytope.maximise = false; }

  /// The index of the variable, which is added, with the bounds 0 and infinity, if it is new.
  int add_variable(std::string_view name, std::size_t line);
  std::optional<int> find_variable(std::string_view name) const;
  void mark_integer(int variable) { integers_.insert(variable); }

  /// Checks the bounds, and refuses integer variables unless they are to be relaxed.
  Polytope finish(const ReadOptions& options) &&;

  Polytope polytope;

 private:
  void refuse_integers() const;
  void refuse_split_fluxes() const;

  const Source& source_;
  std::unordered_map<std::string_view, int> index_;
  std::set<int> integers_;
};

}  // namespace inandout::formats
