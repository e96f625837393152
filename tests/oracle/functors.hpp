// Bodies from functors. functors.cpp is compiled by nvcc for the GPU's tests, and as plain C++ for the CPU's.
#pragma once

#include <cmath>
#include <string>

#include "inandout/oracle.hpp"

namespace inandout::testing {

/// An ellipsoid about (1, 1, ...), turned by a reflection, with semi-axes from 1 to `ratio` in equal factors.
struct SkewEllipsoid {
  int dimension;
  double ratio;

  INANDOUT_HOST_DEVICE double squared_gauge(Point x) const {
    double mean = 0;
    for (int j = 0; j < dimension; ++j) mean += (x[j] - 1) / dimension;
    double sum = 0;
    double scale = 1;
    for (int j = 0; j < dimension; ++j, scale *= shrink) {
      const double along = (x[j] - 1 - 2 * mean) * scale;
      sum += along * along;
    }
    return sum;
  }
  INANDOUT_HOST_DEVICE bool operator()(Point x) const { return squared_gauge(x) <= 1; }

  double shrink = std::pow(ratio, -1.0 / (dimension - 1));
};

/// Coordinate j has the density exp(-|x - j| / 10^j), unnormalised.
struct LaplaceProduct {
  INANDOUT_HOST_DEVICE double operator()(Point x) const {
    double sum = 0;
    double rate = 1;
    for (int j = 0; j < x.size(); ++j, rate *= 0.1) sum += std::abs(x[j] - j) * rate;
    return sum;
  }
};

Body body_of(const SkewEllipsoid& ellipsoid, const std::string& device);
Density laplace_density(int dimension, const std::string& device);

}  // namespace inandout::testing
