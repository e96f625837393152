#include "host/prepare/allowance.hpp"

namespace inandout::prepare {

Allowance::Allowance(const Polytope& polytope, double tolerance, double extent)
    : ranges_(ranges_of(polytope)), scales_(polytope.variables.size(), 1), tolerance_(tolerance) {
  for (const Constraint& constraint : polytope.constraints) {
    double largest = 0;
    for (const Term& term : constraint.terms) largest = std::max(largest, std::abs(term.coefficient));
    scales_.push_back(largest);
  }
  double farthest = 0;
  for (std::size_t quantity = 0; quantity < ranges_.size(); ++quantity)
    for (const double bound : {ranges_[quantity].lower, ranges_[quantity].upper})
      if (std::isfinite(bound) && scales_[quantity] > 0)
        farthest = std::max(farthest, std::abs(bound) / scales_[quantity]);
  floor_ = std::min({1.0, farthest, extent});
}

double Allowance::needed_for(const Conflict& conflict) const {
  double size = 0;
  for (std::size_t k = 0; k < conflict.limits.size(); ++k)
    size += conflict.weights[k] * size_of(conflict.limits[k]);
  return conflict.miss / size;
}

double Allowance::size_of(Limit limit) const {
  const Range range = ranges_[limit.quantity];
  const double bound = range.end(limit.upper);
  // An equality with 0 is a balance or a knock-out, and holds no noise.
  if (std::isinf(bound) || (range.fixed() && bound == 0)) return 0;
  return std::max(std::abs(bound), floor_ * scales_[limit.quantity]);
}

}  // namespace inandout::prepare
