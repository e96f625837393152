#pragma once

#include <algorithm>

#include "host/prepare/double_double.hpp"
#include "host/prepare/tolerances.hpp"

// Without the instruction, each fused multiply-add is a library call.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__FMA__) && \
    !defined(__SANITIZE_THREAD__)  // which crashes in the resolver
#define INANDOUT_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define INANDOUT_WITH_FMA
#endif

namespace inandout::prepare {

/// Adds to drifts an imitation of the rounding errors of `DoubleDouble`, which then spreads as the real
/// errors do.
class Roundoff {
 public:
  explicit Roundoff(std::uint64_t seed) : state_(seed) {}

  /// Adds that of one sum, and says whether more than noise is left. A doubtful case raises `doubt`.
  bool leaves(ErrorBounded& sum, double size_of_terms, double& doubt) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    const double unit = 0x1p-31 * tolerance::arithmetic / tolerance::coefficient * size_of_terms;
    sum.drift[0] += unit * static_cast<std::int32_t>(state_ >> 32U);
    sum.drift[1] += unit * static_cast<std::int32_t>(state_ >> 8U);
    const double size = std::abs(sum.value.high);
    if (size > tolerance::coefficient * sum.sensitivity()) return true;
    if (size > 0) doubt = std::max(doubt, size / sum.sensitivity());
    return false;
  }

 private:
  std::uint64_t state_;
};

}  // namespace inandout::prepare
