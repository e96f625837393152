#include "host/oracle/charted.hpp"

#include <cmath>

#include "host/oracle/convexity.hpp"
#include "inandout/error.hpp"
#include "kernels/cpu/kernels.hpp"
#include "kernels/membership.hpp"

namespace inandout::oracle {
namespace {

class CpuOracleWalker final : public Walker {
 public:
  CpuOracleWalker(const Oracle& oracle, bool concurrent) : oracle_(oracle), concurrent_(concurrent) {}

  void run(const Launch& launch) override {
    cpu::for_each_task(
        (launch.chains + cpu::group_size - 1) / cpu::group_size, concurrent_, [&](std::size_t group) {
          cpu::kernels().run_oracle_trials(launch, oracle_, static_cast<int>(group) * cpu::group_size);
        });
  }

 private:
  const Oracle& oracle_;
  bool concurrent_;
};

}  // namespace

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

void ChartedOracle::contains(std::span<const float> points, std::span<std::uint8_t> inside) const {
  contains(Vector(points.begin(), points.end()), inside);
}

std::unique_ptr<Walker> ChartedOracle::make_walker(const Problem& /*problem*/, bool on_gpu) const {
  if (on_gpu) return membership_.on_gpu->make_walker(chart_.shift, chart_.basis.values);
  return std::make_unique<CpuOracleWalker>(*this, membership_.concurrent);
}

const certify::ProvedFrame& ChartedOracle::proved() const {
  if (!proved_) throw InputError("this body has no proved radii, so it cannot be certified");
  return *proved_;
}

void ChartedOracle::require_convex(std::span<const double> points) const {
  const int count = static_cast<int>(points.size()) / chart_.dimension();
  probe_segments(membership_.on_host, Matrix(count, chart_.dimension(), map_(points)), count);
}

std::unique_ptr<CertifiedWalker> ChartedOracle::make_certified_walker(bool on_gpu) const {
  if (on_gpu) return membership_.on_gpu->make_certified_walker(chart_.shift, chart_.basis.values);
  const auto ask = [this](std::span<const double> points, std::span<std::uint8_t> inside) {
    contains(points, inside);
  };
  return make_cpu_certified_walker(ask, membership_.concurrent);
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
