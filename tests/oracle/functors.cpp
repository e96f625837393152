#include "tests/oracle/functors.hpp"

namespace inandout::testing {

Body body_of(const SkewEllipsoid& ellipsoid, const std::string& device) {
  return oracle_body(ellipsoid, {std::vector<double>(ellipsoid.dimension, 1), 1, ellipsoid.ratio},
                     {{}, device, {}});
}

Density laplace_density(int dimension, const std::string& device) {
  return density(LaplaceProduct(), std::vector<double>(dimension, 5), {{}, device, {}});
}

}  // namespace inandout::testing
