#pragma once

#include <memory>
#include <span>

#include "kernels/walks/certified/walker.hpp"

namespace inandout {

/// A membership functor's kernels, for the current GPU. It is asked about shift + basis z, for a square
/// basis.
class GpuMembership {
 public:
  virtual ~GpuMembership() = default;
  /// See `Oracle::make_gpu_walker`.
  virtual std::unique_ptr<Walker> make_walker(int rule, std::span<const double> shift,
                                              std::span<const double> basis) const = 0;
  virtual std::unique_ptr<CertifiedWalker> make_certified_walker(std::span<const double> shift,
                                                                 std::span<const double> basis) const = 0;
};

}  // namespace inandout
