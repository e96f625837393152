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

Places places_of(const Names& names) {
  Places places;
  for (std::size_t i = 0; i < names.size(); ++i) places.emplace(names[i], i);
  return places;
}

/// Whether the labels are whole numbers that rise, as a table's row numbers do, also once it is filtered.
bool rise(const Names& labels) {
  const auto is_number = [](const std::string& label) {
    return !label.empty() && label.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto value = [](const std::string& label) {
    return std::pair(label.size(), std::string_view(label));
  };
  return std::ranges::all_of(labels, is_number) &&
         std::ranges::adjacent_find(labels, std::ranges::greater_equal(), value) == labels.end();
}

}  // namespace

NameMatcher::NameMatcher(Names names, std::string kind) : names_(std::move(names)), kind_(std::move(kind)) {}

Names NameMatcher::trusted(const Names& labels, bool in_doubt) const {
  return in_doubt && std::ranges::find_first_of(labels, names_) == labels.end() ? Names() : labels;
}

std::vector<std::size_t> NameMatcher::places(std::string_view argument, const Names& labels,
                                             std::size_t entries) {
  std::vector<std::size_t> order(entries);
  std::iota(order.begin(), order.end(), 0);
  if (labels.empty() || labels == names_) return order;

  const Places known = places_of(names_);
  const std::size_t matches =
      std::ranges::count_if(labels, [&](const std::string& label) { return known.contains(label); });
  const bool counts_from_0 = labels.front() == "0" && labels.back() == std::to_string(entries - 1);
  if (rise(labels) && (matches == 0 || (counts_from_0 && matches < entries))) return order;

  const Places places = places_of(labels);
  for (std::size_t i = 0; i < labels.size(); ++i)
    if (places.at(labels[i]) != i)
      throw InputError(fmt::format("{} has the label '{}' twice", argument, labels[i]));
  if (matches == 0 && names_ == Polytope(entries).names()) {
    names_ = labels;
    return order;
  }

  for (const std::string& label : labels)
    if (!known.contains(label))
      throw InputError(
          fmt::format("{} has the label '{}', but there is no {} of that name", argument, label, kind_));
  order.clear();
  for (const std::string& name : names_) {
    const auto found = places.find(name);
    if (found == places.end())
      throw InputError(fmt::format("{} has no number for the {} '{}'", argument, kind_, name));
    order.push_back(found->second);
  }
  if (known.size() < names_.size())
    throw InputError(
        fmt::format("{} cannot be matched by name, as the names that it refers to repeat", argument));
  return order;
}

std::pair<std::vector<std::size_t>, std::vector<std::size_t>> NameMatcher::places_in_square(
    std::string_view argument, const Names& rows, const Names& columns, std::size_t size) {
  const auto is_blank = [](const Names& labels) { return labels.empty() || rise(labels); };
  // Braces, as the first call may settle the names for the second.
  return {places(argument, is_blank(rows) && !is_blank(columns) ? columns : rows, size),
          places(argument, is_blank(columns) && !is_blank(rows) ? rows : columns, size)};
}

}  // namespace inandout
