#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "inandout/sample.hpp"
#include "inandout/volume.hpp"
#include "python/bindings/convert.hpp"

namespace inandout::python {
namespace {

/// Binds an enumeration as a dictionary from the names that the command line uses.
template <class Value, std::size_t count>
nb::dict bind_choices(nb::module_& module, const char* type,
                      const std::array<std::pair<std::string_view, Value>, count>& choices) {
  nb::enum_<Value> values(module, type);
  nb::dict by_name;
  for (const auto& [name, value] : choices) {
    values.value(std::string(name).c_str(), value);
    by_name[to_text(name)] = value;
  }
  return by_name;
}

}  // namespace

void bind_options(nb::module_& module) {
  module.attr("walks") = bind_choices(module, "Walk", walk_names);
  module.attr("schedules") = bind_choices(module, "Schedule", schedule_names);

  nb::class_<RunOptions>(module, "RunOptions")
      .def_rw("walk", &RunOptions::walk)
      .def_rw("chains", &RunOptions::chains)
      .def_rw("seed", &RunOptions::seed)
      .def_rw("device", &RunOptions::device)
      .def("set_gaussian",
           [](RunOptions& options, const Input<double>& mean, double sigma, const Input<double>& covariance) {
             options.target = Gaussian{to_vector(mean), sigma, to_vector(covariance)};
           })
      .def("set_exponential", [](RunOptions& options, const Input<double>& slope) {
        options.target = Exponential{to_vector(slope)};
      });

  nb::class_<SampleOptions, RunOptions>(module, "SampleOptions")
      .def(nb::init<>())
      .def_rw("thin", &SampleOptions::thin)
      .def_rw("step_size", &SampleOptions::step_size)
      .def_rw("max_trials", &SampleOptions::max_trials);

  nb::class_<VolumeOptions, RunOptions>(module, "VolumeOptions")
      .def(nb::init<>())
      .def_rw("error", &VolumeOptions::error)
      .def_rw("schedule", &VolumeOptions::schedule);
}

}  // namespace inandout::python
