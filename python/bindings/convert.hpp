// Arrays, text and reports on their way to and from Python.
#pragma once

#include <nanobind/ndarray.h>

#include <string_view>
#include <vector>

#include "inandout/run.hpp"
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
template <class T, class... Lengths>
Output to_array(std::vector<T> values, Lengths... shape) {
  T* data = values.data();  // moving the vector leaves its elements in place
  return {data, {static_cast<std::size_t>(shape)...}, to_owner(std::move(values)), {}, nb::dtype<T>()};
}

/// Names and messages quote the user's files, which need not be valid UTF-8.
inline nb::object to_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

/// The fields of `inandout.RunReport`.
inline nb::dict to_fields(const RunReport& report) {
  const Seconds& seconds = report.seconds;
  nb::dict fields;
  fields["walk"] = to_text(name_of(report.walk));
  fields["device"] = to_text(report.device);
  fields["seed"] = report.seed;
  fields["chains"] = report.chains;
  fields["dimension"] = report.dimension;
  fields["seconds"] =
      nb::make_tuple(seconds.read, seconds.prepare, seconds.warmup, seconds.sample, seconds.write);
  return fields;
}

}  // namespace inandout::python
