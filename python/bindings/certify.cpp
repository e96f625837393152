#include "inandout/certify.hpp"

#include <nanobind/stl/string.h>

#include "python/bindings/drawing.hpp"

namespace inandout::python {
namespace {

nb::tuple plan_of(const CertifiedSampler& sampler) {
  const CertifiedPlan& plan = sampler.plan();
  return nb::make_tuple(to_python(plan.certificate), plan.device, plan.rows, plan.estimated_seconds,
                        describe(plan));
}

nb::object draw(CertifiedSampler& sampler, std::int64_t rows, Sink& sink, Job& job, nb::handle progress) {
  return to_python(job.run(progress, [&] { return sampler.draw(rows, sink); }));
}

}  // namespace

void bind_certify(nb::module_& module) {
  nb::class_<CertifyOptions, RunOptions>(module, "CertifyOptions")
      .def(nb::init<>())
      .def_rw("epsilon", &CertifyOptions::epsilon)
      .def_rw("failure", &CertifyOptions::failure)
      .def_rw("talk_schedule", &CertifyOptions::talk_schedule);
  bind_with_start<CertifiedSampler, CertifyOptions>(module, "CertifiedSampler")
      .def("plan", plan_of)
      .def("draw", draw);
}

}  // namespace inandout::python
