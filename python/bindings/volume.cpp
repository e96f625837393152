#include "inandout/volume.hpp"

#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {

void bind_volume(nb::module_& module) {
  module.def("volume", [](const Body& body, VolumeOptions options, Job& job, nb::handle progress) {
    options.control = job.control();
    return to_python(job.run(progress, [&] { return volume(body, options); }));
  });
}

}  // namespace inandout::python
