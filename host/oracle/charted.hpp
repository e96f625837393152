// A membership function seen through an affine chart, as the samplers need it.
#pragma once

#include <optional>

#include "host/certify/certifiable.hpp"
#include "host/prepare/matrix.hpp"
#include "inandout/oracle.hpp"
#include "kernels/cpu/host_oracle.hpp"

namespace inandout::oracle {

using detail::Membership;
using prepare::Matrix;
using prepare::Vector;

/// The membership function's own coordinates are w = shift + basis z, for a square basis.
struct Chart {
  Vector shift;
  Matrix basis;
  double log_determinant = 0;

  /// Whose unit ball is the ball of this centre and radius.
  static Chart of_ball(const Vector& centre, double radius);

  int dimension() const { return basis.columns; }
  /// Makes `length` the new unit of z.
  void rescale(double length);
};

class ChartedOracle final : public certify::CertifiableOracle {
 public:
  ChartedOracle(Membership membership, Chart chart, std::optional<certify::ProvedFrame> proved = {});

  void contains(std::span<const double> points, std::span<std::uint8_t> inside) const;
  void contains(std::span<const float> points, std::span<std::uint8_t> inside) const override;
  bool runs_on_gpu() const override { return membership_.on_gpu != nullptr; }
  std::unique_ptr<Walker> make_walker(const Problem& problem, bool on_gpu) const override;
  const certify::ProvedFrame& proved() const override;
  void require_convex(std::span<const double> points) const override;
  std::unique_ptr<CertifiedWalker> make_certified_walker(bool on_gpu) const override;

 private:
  Membership membership_;
  Chart chart_;
  cpu::PointMap map_;
  std::optional<certify::ProvedFrame> proved_;
};

/// The frame of a chart, where the user's variables are w itself or, if given, `embedding` of w.
Frame frame_of(const Membership& membership, const Chart& chart, const Frame* embedding = nullptr,
               std::optional<certify::ProvedFrame> proved = {});

}  // namespace inandout::oracle
