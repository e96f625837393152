#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {
namespace {

using Path = std::filesystem::path;

template <class Options, auto to_file>
nb::dict resume_file(const BodySource& body, const Path& path, std::int64_t rows, double ess, bool single,
                     Options options, double seconds, Job& job) {
  options.control = job.control();
  const FileOptions file{single ? Precision::float32 : Precision::float64, ess, {true, seconds}};
  return to_python(job.run([&] { return to_file(body, path, rows, options, file); }));
}

/// Each body gets a function that returns its report, or raises its error.
nb::list measure(const std::vector<BodySource>& bodies, VolumeOptions options,
                 const std::optional<Path>& folder, double seconds, Job& job) {
  options.control = job.control();
  nb::list reports;
  for (const VolumeResult& result :
       job.run([&] { return volumes(bodies, options, folder.value_or(""), {true, seconds}); }))
    reports.append(nb::cpp_function([result] {
      if (result.error) std::rethrow_exception(result.error);
      return to_python(result.estimate);
    }));
  job.raise_pending();
  return reports;
}

}  // namespace

void bind_long_runs(nb::module_& module) {
  nb::class_<BodySource>(module, "BodySource")
      .def(nb::init<Body>())
      .def("__init__", [](BodySource* unmade, const Polytope& polytope,
                          double tolerance) { new (unmade) BodySource(polytope, {.tolerance = tolerance}); })
      .def_rw("prepared", &BodySource::prepared)
      .def_rw("on_prepared", &BodySource::on_prepared)
      .def("aim", [](BodySource& source, const Target& target) {
        source.target = [target](const Polytope& /*polytope*/) { return target; };
      });
  module.def("sample_to_file", resume_file<SampleOptions, sample_to_file>);
  module.def("sample_to_file", resume_file<CertifyOptions, sample_certified_to_file>);
  module.def("volumes", measure, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace inandout::python
