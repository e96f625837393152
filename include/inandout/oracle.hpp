// Convex bodies known by membership alone, and log-concave densities known by their values.
//
// Each function here rounds the body from samples, and returns a `Body` that `sample`, `volume` and
// `sample_certified` take with the uniform target. It keeps a copy of the oracle. It throws `InputError`
// where probes along lines show that the set or the potential is not convex, or that a radius is wrong.
//
// A functor is called from several threads at once. Compiled with nvcc, it must be `__host__ __device__` and
// trivially copyable, and runs on the GPU too; memory that it points to must be managed. A batch function is
// called with many points at a time (16 as a rule), one call after another, and only on the thread that
// called the library. An exception from either kind passes through to that caller.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "inandout/point.hpp"
#include "inandout/sample.hpp"
#include "inandout/volume.hpp"

#ifdef __CUDACC__
#include "kernels/bodies/membership/kernels.cuh"
#define INANDOUT_COMPILER_NAMESPACE with_cuda
#else
#define INANDOUT_COMPILER_NAMESPACE without_cuda
#endif

namespace inandout {

/// Two balls about one centre: the first inside the body, and the second around it. They may be loose, except
/// that the cost of a certificate grows with the square of their ratio.
struct Bounds {
  std::vector<double> centre;
  double inner_radius = 0;
  double outer_radius = 0;
  /// Optional: a proved bound on the root of the mean of |x - centre|^2, which lets a certificate truncate.
  double rms_radius = infinity;
};

/// Rounding takes no seed: it gives the same body each time on one kind of device.
struct RoundingOptions {
  std::vector<std::string> names;  ///< of the variables; x1, x2, ... where empty
  std::string device = "auto";
  Control control;
};

Body batch_oracle_body(BatchMembership contains, const Bounds& bounds, const RoundingOptions& options = {});

/// The set |matrix (x - centre)|_p <= radius. With fewer rows than columns it is a cylinder.
struct NormBall {
  std::vector<double> centre;
  double radius = 1;
  double p = 2;                ///< from 1 to infinity
  std::vector<double> matrix;  ///< row by row; empty for the identity
};

/// The set (x - centre)' form (x - centre) <= radius^2, for a positive definite form.
NormBall ellipsoid(std::vector<double> centre, const std::vector<double>& form, double radius = 1);

/// The points in all of the balls, of which there may be just one. It runs on either back end.
Body intersection(const std::vector<NormBall>& balls, const RoundingOptions& options = {});
/// Those that are in the polytope too, which may have equalities, and names the variables. Either the
/// polytope or the balls must be bounded. Throws `InputError` unless they share an interior point.
Body intersection(const std::vector<NormBall>& balls, Polytope polytope, const RoundingOptions& options = {});

/// The density exp(-V) for a convex V, which is infinite outside its support. It is the law of x where (x, t)
/// has the density exp(-t) on the epigraph V(x) <= t.
struct Density {
  Body epigraph;  ///< t is its last variable

  /// What a `Sampler` of the epigraph needs as its target.
  Exponential target() const;
};

/// `start` is any point inside the support, best near the mode.
Density batch_density(const BatchPotential& potential, const std::vector<double>& start,
                      const RoundingOptions& options = {});

/// Rows of x alone. The options' target must be left uniform.
Samples sample(const Density& density, std::int64_t rows, const SampleOptions& options = {});
/// `log_volume` is ln of the integral of exp(-V).
VolumeEstimate integral(const Density& density, const VolumeOptions& options = {});

class GpuMembership;

namespace detail {

struct Membership {
  BatchMembership on_host;
  bool concurrent = false;
  std::shared_ptr<const GpuMembership> on_gpu;
};

Body round_body(const Membership& membership, const Bounds& bounds, const RoundingOptions& options);
Density round_epigraph(const Membership& membership, const BatchPotential& potential,
                       const std::vector<double>& start, double value, const RoundingOptions& options);
/// The check of convexity asks `probed` instead, which may answer NaN where it is far from the start.
Density probed_density(BatchPotential potential, const BatchPotential& probed,
                       const std::vector<double>& start, const RoundingOptions& options);
void check_start(const std::vector<double>& start);

/// Asks a functor about one point after another.
template <class Answer, class Functor>
auto point_by_point(const Functor& functor, std::size_t dimension) {
  return [=](std::span<const double> points, std::span<Answer> answers) {
    for (std::size_t i = 0; i < answers.size(); ++i)
      answers[i] = functor(Point(&points[i * dimension], static_cast<int>(dimension)));
  };
}

template <class Potential>
struct Epigraph {
  Potential potential;

  INANDOUT_HOST_DEVICE bool operator()(Point lifted) const {
    return potential(lifted.first(lifted.size() - 1)) <= lifted[lifted.size() - 1];
  }
};

// The two compilers give these different bodies, so they must have different names.
inline namespace INANDOUT_COMPILER_NAMESPACE {

template <class Contains>
Membership membership_of(const Contains& contains, std::size_t dimension) {
  const auto on_host = point_by_point<std::uint8_t>(contains, dimension);
#ifdef __CUDACC__
  return {on_host, true, cuda::membership_by_value(contains)};
#else
  return {on_host, true, nullptr};
#endif
}

}  // namespace INANDOUT_COMPILER_NAMESPACE
}  // namespace detail

inline namespace INANDOUT_COMPILER_NAMESPACE {

/// `contains` is a `bool(Point) const`.
template <class Contains>
Body oracle_body(const Contains& contains, const Bounds& bounds, const RoundingOptions& options = {}) {
  return detail::round_body(detail::membership_of(contains, bounds.centre.size()), bounds, options);
}

/// `potential` is V, a `double(Point) const`; see `batch_density`.
template <class Potential>
Density density(const Potential& potential, const std::vector<double>& start,
                const RoundingOptions& options = {}) {
  detail::check_start(start);
  return detail::round_epigraph(
      detail::membership_of(detail::Epigraph<Potential>{potential}, start.size() + 1),
      detail::point_by_point<double>(potential, start.size()), start,
      potential(Point(start.data(), static_cast<int>(start.size()))), options);
}

}  // namespace INANDOUT_COMPILER_NAMESPACE
}  // namespace inandout

#undef INANDOUT_COMPILER_NAMESPACE
