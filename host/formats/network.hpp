#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "host/formats/source.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {

/// Builds the flux polytope of a metabolic model: a variable for each reaction, and an equality for each
/// balanced metabolite. A `line` is for messages, and 0 where the format gives none.
class Network {
 public:
  explicit Network(const Source& source) : source_(source) {}

  void add_metabolite(const std::string& id, bool balanced, std::size_t line = 0);
  void add_reaction(Variable flux, std::size_t line = 0);
  /// Makes the latest reaction produce `amount` more of the metabolite.
  void add_product(const std::string& metabolite, double amount, std::size_t line = 0);

  Polytope finish() &&;

 private:
  [[noreturn]] void fail_reaction(std::size_t line, std::string_view cause) const;

  static constexpr int unbalanced = -1;

  const Source& source_;
  Polytope polytope_;
  std::unordered_map<std::string, int> row_of_;
  std::unordered_set<std::string> reactions_;
};

}  // namespace inandout::formats
