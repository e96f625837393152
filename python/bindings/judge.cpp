// The judge of `inandout bench`, for the comparison with other samplers.
#include "host/diagnostics/judge.hpp"

#include "host/bench/joint_law.hpp"
#include "python/bindings/convert.hpp"

namespace inandout::python {
namespace {

using Draws = nb::ndarray<const float, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

Trace trace_of(const Draws& draws) {
  return {static_cast<int>(draws.shape(1)),
          static_cast<int>(draws.shape(2)),
          {draws.data(), draws.data() + draws.size()}};
}

}  // namespace

void bind_judge(nb::module_& module) {
  module.def("least_ess_share", [](const Draws& draws) { return least_ess_share(trace_of(draws)); });
  module.def("follows_joint_law", [](const Draws& draws, const Input<float>& reference) {
    return joint_law_score(trace_of(draws), {reference.data(), reference.size()}) < max_joint_score;
  });
}

}  // namespace inandout::python
