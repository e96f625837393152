#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace inandout::prepare {

/// 0, 1, ..., count - 1
inline std::vector<int> indices(std::size_t count) {
  std::vector<int> result(count);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

template <class Condition>
std::vector<int> indices_where(std::size_t count, const Condition& holds) {
  std::vector<int> result = indices(count);
  std::erase_if(result, [&](int index) { return !holds(index); });
  return result;
}

template <class T>
std::vector<T> select(const std::vector<T>& items, std::span<const int> chosen) {
  std::vector<T> result;
  for (const int index : chosen) result.push_back(items[index]);
  return result;
}

}  // namespace inandout::prepare
