#pragma once

#include <variant>
#include <vector>

namespace inandout {

struct Uniform {};

/// A Gaussian in the polytope's own variables, restricted to the body.
struct Gaussian {
  std::vector<double> mean;        ///< empty for the origin
  double sigma = 1;                ///< used where `covariance` is empty
  std::vector<double> covariance;  ///< variables x variables, positive definite
};

/// The density exp(-slope . x) on the body.
struct Exponential {
  std::vector<double> slope;
};

using Target = std::variant<Uniform, Gaussian, Exponential>;

}  // namespace inandout
