// The targets that are fused into the kernels: exp(-slope . z - sum of precision z^2 / 2).
#pragma once

#include <limits>

namespace inandout {

/// The laws that a walk can keep on a body. Each class holds those before it.
enum class Laws {
  uniform,
  round_gaussian,  ///< centred on the origin
  potential,       ///< any `Potential`, with a stage's precision
  quadratic,       ///< any `Potential`, under any `Stage`
};

/// Both arrays are padded with zeros.
struct Potential {
  const float* precision = nullptr;
  const float* slope = nullptr;
  float top_precision = 0;
  bool uniform = true;
};

/// How annealing changes the target.
struct Stage {
  float precision = 0;                                    ///< added to every coordinate's
  float slope = 1;                                        ///< multiplies the target's slope
  float radius = std::numeric_limits<float>::infinity();  ///< of a ball that cuts the body

  constexpr bool enclosed() const { return radius < std::numeric_limits<float>::infinity(); }
};

}  // namespace inandout
