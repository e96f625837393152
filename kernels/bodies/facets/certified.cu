// Certified chains in a polytope.
#include "kernels/tables.hpp"
#include "kernels/walks/certified/cuda.cuh"

namespace inandout {
namespace cuda {
namespace {

struct FacetOracle {
  const double* panels;
  int facets;
  int dimension;

  static constexpr int room() { return 0; }

  INANDOUT_FN bool operator()(const CertifiedThread& own) const {
    bool inside = true;
    thread_multiply(
        panels, facets, dimension, [&](int j) { return own.proposal(j); },
        [&](int /*facet*/, double height) { inside = inside && height <= 1; });
    return inside;
  }
};

struct Facets {
  DeviceArray<double> panels;
  int count;
  int dimension;

  FacetOracle view() const { return {panels.data(), count, dimension}; }
};

}  // namespace
}  // namespace cuda

std::unique_ptr<CertifiedWalker> make_cuda_certified_walker(const Problem& problem) {
  if (problem.oracle != nullptr) return problem.oracle->make_gpu_certified_walker();
  const auto panels = to_panels<double>(gauge_rows(problem), problem.dimension, cuda::thread_panel_width);
  return std::make_unique<cuda::GpuCertifiedWalker<cuda::Facets>>(
      cuda::Facets{cuda::DeviceArray<double>(panels), problem.facets(), problem.dimension});
}

}  // namespace inandout
