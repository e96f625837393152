// The parts of inandout._core. Arguments arrive checked and converted by the Python layer.
#pragma once

#include <nanobind/nanobind.h>

namespace inandout::python {

namespace nb = nanobind;

void bind_job(nb::module_& module);
void bind_polytope(nb::module_& module);
void bind_options(nb::module_& module);
void bind_sampler(nb::module_& module);
void bind_oracle(nb::module_& module);
void bind_long_runs(nb::module_& module);
void bind_judge(nb::module_& module);

}  // namespace inandout::python
