#pragma once

#include "host/certify/plan.hpp"
#include "host/prepare/prepared.hpp"
#include "inandout/error.hpp"
#include "kernels/bodies/body.hpp"

namespace inandout::certify {

/// A body in coordinates in which its radii are known, and not estimated.
struct ProvedFrame {
  Frame frame;
  Extent extent;
};

/// What a certificate needs of a body beside its descriptor.
class CertifiableOracle : public Oracle {
 public:
  /// Rounding by samples proves nothing, so these are the coordinates that the body was stated in.
  virtual const ProvedFrame& proved() const = 0;
  /// Throws `InputError` if a point between two of these, which are inside, is not.
  virtual void require_convex(std::span<const double> points) const = 0;
};

inline const CertifiableOracle& oracle_of(const Frame& frame) {
  const auto* oracle = dynamic_cast<const CertifiableOracle*>(frame.oracle.get());
  if (oracle == nullptr) throw InputError("this body has no proved radii, so it cannot be certified");
  return *oracle;
}

}  // namespace inandout::certify
