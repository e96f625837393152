// A membership function seen through an affine chart, as the samplers need it.
#pragma once

#include <optional>

#include "host/certify/certifiable.hpp"
#include "host/prepare/matrix.hpp"
#include "inandout/oracle.hpp"
#include "kernels/point_map.hpp"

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

  BodyTraits traits() const override;
  void contains(std::span<const double> points, std::span<std::uint8_t> inside) const override;
  std::unique_ptr<Walker> make_gpu_walker(int rule) const override;
  std::unique_ptr<CertifiedWalker> make_gpu_certified_walker() const override;
  const certify::ProvedFrame& proved() const override;
  void require_convex(std::span<const double> points) const override;

 private:
  Membership membership_;
  Chart chart_;
  PointMap map_;
  std::optional<certify::ProvedFrame> proved_;
};

/// The frame of a chart, where the user's variables are w itself or, if given, `embedding` of w.
Frame frame_of(const Membership& membership, const Chart& chart, const Frame* embedding = nullptr,
               std::optional<certify::ProvedFrame> proved = {});

}  // namespace inandout::oracle
