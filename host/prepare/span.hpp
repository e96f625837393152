#pragma once

#include "host/prepare/rows.hpp"

namespace inandout::prepare {

/// The span of independent columns, whose rows and columns may differ in scale by any factor.
class Span {
 public:
  explicit Span(Matrix columns);

  /// ln of the volume that the columns span.
  double log_volume() const { return log_volume_; }
  /// The squared length of the part of x that lies in the span.
  double squared_projection(const Vector& x) const;

 private:
  Rows basis_;
  Matrix factor_;  ///< of the Gram matrix of `basis_`; empty if the span is all of space
  double log_volume_;
};

}  // namespace inandout::prepare
