#pragma once

#include "host/prepare/matrix.hpp"

namespace inandout::prepare {

/// Of the rows of a matrix.
struct Moments {
  Vector mean;
  Matrix covariance;  ///< its lower triangle

  explicit Moments(Matrix points) : covariance(points.columns, points.columns) {
    const Vector weights(points.rows, 1.0 / points.rows);
    mean = transposed_times(points, weights);
    for (int i = 0; i < points.rows; ++i) add_scaled(points[i], -1, mean);
    add_gram(covariance, points, weights);
  }
};

}  // namespace inandout::prepare
