// What the two samplers share.
#pragma once

#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {

/// Binds a sampler with its `start`. It keeps the job's control, so the job has to live as long.
template <class AnySampler, class Options>
nb::class_<AnySampler> bind_with_start(nb::module_& module, const char* name) {
  const auto start = [](const Body& body, Options options, std::int64_t rows, Job& job, nb::handle progress) {
    options.control = job.control();
    return job.run(progress, [&] { return AnySampler(body, options, rows); });
  };
  return nb::class_<AnySampler>(module, name).def_static("start", start, nb::keep_alive<0, 4>());
}

}  // namespace inandout::python
