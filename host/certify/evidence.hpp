#pragma once

#include <cstdint>
#include <span>

#include "host/certify/plan.hpp"
#include "inandout/certify.hpp"

namespace inandout::certify {

/// What the rows so far say of the assumptions that no single query can contradict.
class Evidence {
 public:
  /// The rows' points, in the rounded body.
  void add(std::span<const double> points, int dimension, std::uint64_t failures);

  /// Throws `InputError` where, were the assumptions true, such rows would have a chance below 1e-9.
  void require_plausible(const Certificate& plan, const Extent& extent) const;

 private:
  double rows_ = 0;
  double failures_ = 0;
  double squared_norms_ = 0;
};

}  // namespace inandout::certify
