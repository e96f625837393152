#include "inandout/volume.hpp"

#include "python/bindings/convert.hpp"
#include "python/bindings/job.hpp"

namespace inandout::python {
namespace {

nb::dict volume_fields(const VolumeEstimate& estimate) {
  std::vector<double> path;
  for (const CoolingPoint& point : estimate.path)
    path.insert(path.end(), {point.parameter, point.log_integral});

  nb::dict fields = to_fields(estimate);
  fields["log_volume"] = estimate.log_volume;
  fields["standard_error"] = estimate.standard_error;
  fields["interval"] = nb::make_tuple(estimate.interval_low, estimate.interval_high);
  fields["schedule"] = to_text(name_of(estimate.schedule));
  fields["stages"] = estimate.stages;
  fields["weights"] = estimate.weights;
  fields["effective_weights"] = estimate.effective_weights;
  fields["path"] = to_array(std::move(path), estimate.path.size(), 2);
  return fields;
}

}  // namespace

void bind_volume(nb::module_& module) {
  module.def("volume", [](const Body& body, VolumeOptions options, Job& job, nb::handle progress) {
    options.control = job.control();
    return volume_fields(job.run(progress, [&] { return volume(body, options); }));
  });
}

}  // namespace inandout::python
