#include "host/common/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "inandout/error.hpp"
#include "inandout/polytope.hpp"

namespace inandout {
namespace {

using Names = std::vector<std::string>;
using Places = std::unordered_map<std::string_view, std::size_t>;

Names numbers_from(std::size_t first, std::size_t count) {
  Names numbers;
  for (std::size_t i = first; i < first + count; ++i) numbers.push_back(std::to_string(i));
  return numbers;
}

std::size_t count_known(const Names& names, const Places& places) {
  return std::ranges::count_if(names, [&](const std::string& name) { return places.contains(name); });
}

}  // namespace

NameMatcher::NameMatcher(Names names, std::string kind) : names_(std::move(names)), kind_(std::move(kind)) {}

std::vector<std::size_t> NameMatcher::places(std::string_view argument, const Names& labels,
                                             std::size_t entries) {
  std::vector<std::size_t> order(entries);
  std::iota(order.begin(), order.end(), 0);
  if (labels.empty() || labels == names_) return order;

  Places places;
  for (std::size_t i = 0; i < labels.size(); ++i)
    if (!places.emplace(labels[i], i).second)
      throw InputError(fmt::format("{} has the label '{}' twice", argument, labels[i]));
  Names wanted = names_;
  if (count_known(names_, places) == 0) {
    for (const std::size_t first : {0, 1})
      if (Names numbers = numbers_from(first, entries); count_known(numbers, places) == entries)
        wanted = numbers;
    if (wanted == Polytope(names_.size()).names() && entries == names_.size()) wanted = names_ = labels;
  }

  Places known;
  for (const std::string& name : wanted) known.emplace(name, 0);
  for (const std::string& label : labels)
    if (!known.contains(label))
      throw InputError(
          fmt::format("{} has the label '{}', but there is no {} of that name", argument, label, kind_));
  order.clear();
  for (const std::string& name : wanted) {
    const auto found = places.find(name);
    if (found == places.end())
      throw InputError(fmt::format("{} has no entry for the {} '{}'", argument, kind_, name));
    order.push_back(found->second);
  }
  if (order.size() != entries)
    throw InputError(fmt::format("{} cannot be matched by name, as two {}s share one", argument, kind_));
  return order;
}

}  // namespace inandout
