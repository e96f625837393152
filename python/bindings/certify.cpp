#include "inandout/certify.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/bindings/drawing.hpp"

namespace inandout::python {
namespace {

nb::dict certificate_fields(const Certificate& certificate) {
  nb::list phases;
  for (const Phase& phase : certificate.phases)
    phases.append(nb::make_tuple(phase.precision, phase.iterations, phase.warmness));

  nb::dict fields;
  fields["epsilon"] = certificate.epsilon;
  fields["failure"] = certificate.failure;
  fields["talk_schedule"] = certificate.talk_schedule;
  fields["dimension"] = certificate.dimension;
  fields["outer_radius"] = certificate.outer_radius;
  fields["truncation_radius"] = certificate.truncation_radius;
  fields["truncated_share"] = certificate.truncated_share;
  fields["step_size"] = certificate.step_size;
  fields["max_trials"] = certificate.max_trials;
  fields["phases"] = phases;
  fields["iterations"] = certificate.iterations;
  fields["expected_queries"] = certificate.expected_queries;
  fields["assumptions"] = certificate.assumptions;
  return fields;
}

nb::tuple plan_of(const CertifiedSampler& sampler) {
  const CertifiedPlan& plan = sampler.plan();
  return nb::make_tuple(certificate_fields(plan.certificate), plan.device, plan.rows, plan.estimated_seconds,
                        describe(plan));
}

nb::dict draw(CertifiedSampler& sampler, std::int64_t rows, Sink& sink, Job& job, nb::handle progress) {
  return sample_fields(job.run(progress, [&] { return sampler.draw(rows, sink); }));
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
