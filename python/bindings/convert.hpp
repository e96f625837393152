// Arrays, text and reports on their way to and from Python.
#pragma once

#include <nanobind/ndarray.h>

#include <string_view>
#include <vector>

#include "host/common/report_fields.hpp"
#include "python/bindings/bindings.hpp"

namespace inandout::python {

template <class T>
using Input = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
using Output = nb::ndarray<nb::numpy>;

template <class T>
std::vector<T> to_vector(const Input<T>& array) {
  return {array.data(), array.data() + array.size()};
}

/// Moves an object to the heap, for as long as Python holds the capsule.
template <class T>
nb::capsule to_owner(T object) {
  return {new T(std::move(object)), [](void* held) noexcept { delete static_cast<T*>(held); }};
}

/// Hands the vector's memory to NumPy, without a copy.
template <class T, class Allocator, class... Lengths>
Output to_array(std::vector<T, Allocator> values, Lengths... shape) {
  T* data = values.data();  // moving the vector leaves its elements in place
  return {data, {static_cast<std::size_t>(shape)...}, to_owner(std::move(values)), {}, nb::dtype<T>()};
}

/// Names and messages quote the user's files, which need not be valid UTF-8.
inline nb::str to_text(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

/// A report becomes a dictionary of its fields, and a list a tuple.
template <class Value>
auto to_python(const Value& value) {
  if constexpr (HasFields<Value>) {
    nb::dict fields;
    for_each_field(value, [&](const char* name, const auto& field) { fields[name] = to_python(field); });
    return fields;
  } else if constexpr (is_list<Value>) {
    nb::list items;
    for (const auto& item : value) items.append(to_python(item));
    return nb::tuple(items);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return nb::cast(value);
  } else {
    return to_text(value);
  }
}

}  // namespace inandout::python
