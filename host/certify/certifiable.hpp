#pragma once

#include <memory>

#include "host/certify/plan.hpp"
#include "host/prepare/prepared.hpp"
#include "kernels/walker.hpp"

namespace inandout::certify {

/// A body in coordinates in which its radii are known, and not estimated.
struct ProvedFrame {
  Frame frame;
  Extent extent;
};

/// Every oracle that a `Body` holds is one of these.
class CertifiableOracle : public Oracle {
 public:
  /// Rounding by samples proves nothing, so these are the coordinates that the body was stated in.
  virtual const ProvedFrame& proved() const = 0;
  /// Throws `InputError` if a point between two of these, which are inside, is not.
  virtual void require_convex(std::span<const double> points) const = 0;
  /// In this oracle's own coordinates, for the CPU or the current GPU.
  virtual std::unique_ptr<CertifiedWalker> make_certified_walker(bool on_gpu) const = 0;
};

inline const CertifiableOracle& oracle_of(const Frame& frame) {
  return dynamic_cast<const CertifiableOracle&>(*frame.oracle);
}

}  // namespace inandout::certify
