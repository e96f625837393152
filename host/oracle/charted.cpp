#include "host/oracle/charted.hpp"

#include <cmath>

#include "host/oracle/convexity.hpp"
#include "inandout/error.hpp"
#include "kernels/bodies/membership/membership.hpp"

namespace inandout::oracle {

Chart Chart::of_ball(const Vector& centre, double radius) {
  Chart chart{centre, Matrix::identity(static_cast<int>(centre.size()))};
  chart.rescale(radius);
  return chart;
}

void Chart::rescale(double length) {
  prepare::scale(basis.values, length);
  log_determinant += dimension() * std::log(length);
}

ChartedOracle::ChartedOracle(Membership membership, Chart chart, std::optional<certify::ProvedFrame> proved)
    : membership_(std::move(membership)),
      chart_(std::move(chart)),
      map_(chart_.shift, chart_.basis.values),
      proved_(std::move(proved)) {}

void ChartedOracle::contains(std::span<const double> points, std::span<std::uint8_t> inside) const {
  membership_.on_host(map_(points), inside);
}

BodyTraits ChartedOracle::traits() const {
  // The function's own cost is unknown, and the chart's is that of d facets.
  return {Query::membership, 4 * chart_.dimension(), membership_.concurrent, membership_.on_gpu != nullptr};
}

std::unique_ptr<Walker> ChartedOracle::make_gpu_walker(int rule) const {
  return membership_.on_gpu->make_walker(rule, chart_.shift, chart_.basis.values);
}

std::unique_ptr<CertifiedWalker> ChartedOracle::make_gpu_certified_walker() const {
  return membership_.on_gpu->make_certified_walker(chart_.shift, chart_.basis.values);
}

const certify::ProvedFrame& ChartedOracle::proved() const {
  if (!proved_) throw InputError("this body has no proved radii, so it cannot be certified");
  return *proved_;
}

void ChartedOracle::require_convex(std::span<const double> points) const {
  const int count = static_cast<int>(points.size()) / chart_.dimension();
  probe_segments(membership_.on_host, Matrix(count, chart_.dimension(), map_(points)), count);
}

Frame frame_of(const Membership& membership, const Chart& chart, const Frame* embedding,
               std::optional<certify::ProvedFrame> proved) {
  Frame frame;
  frame.dimension = chart.dimension();
  frame.shift = chart.shift;
  frame.basis = chart.basis.values;
  frame.log_jacobian = chart.log_determinant;
  frame.oracle = std::make_shared<ChartedOracle>(membership, chart, std::move(proved));
  if (embedding != nullptr) {
    const Matrix outer(embedding->variables(), embedding->dimension, embedding->basis);
    frame.shift = embedding->shift;
    prepare::add_scaled(frame.shift, 1, times(outer, chart.shift));
    frame.basis = times(outer, chart.basis).values;
    frame.log_jacobian += embedding->log_jacobian;
  }
  return frame;
}

}  // namespace inandout::oracle
