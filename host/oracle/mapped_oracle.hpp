// A membership function seen through an affine map, as the samplers need it.
#pragma once

#include "host/certify/certifiable.hpp"
#include "host/prepare/factorisations.hpp"
#include "inandout/oracle.hpp"
#include "kernels/point_map.hpp"

namespace inandout::oracle {

using detail::Membership;
using namespace prepare;

/// The membership function's own coordinates are w = shift + basis z, for a square basis.
struct AffineMap {
  Vector shift;
  Matrix basis;
  double log_determinant = 0;

  /// Whose unit ball is the ball of this centre and radius.
  static AffineMap of_ball(std::span<const double> centre, double radius);

  int dimension() const { return static_cast<int>(basis.cols()); }
  /// Makes `length` the new unit of z.
  void rescale(double length);
};

class MappedOracle final : public certify::CertifiableOracle {
 public:
  MappedOracle(Membership membership, AffineMap map, std::optional<certify::ProvedFrame> proved = {});

  BodyTraits traits() const override;
  void contains(std::span<const double> points, std::span<std::uint8_t> inside) const override;
  std::unique_ptr<Walker> make_gpu_walker(int rule) const override;
  std::unique_ptr<CertifiedWalker> make_gpu_certified_walker() const override;
  const certify::ProvedFrame& proved() const override;
  void require_convex(std::span<const double> points) const override;

 private:
  Membership membership_;
  AffineMap map_;
  PointMap point_map_;
  std::optional<certify::ProvedFrame> proved_;
};

/// The frame of a map, where the user's variables are w itself or, if given, `embedding` of w.
Frame frame_of(const Membership& membership, const AffineMap& map, const Frame* embedding = nullptr,
               std::optional<certify::ProvedFrame> proved = {});

}  // namespace inandout::oracle
