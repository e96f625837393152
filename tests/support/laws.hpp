// Laws known exactly, for tests.
#pragma once

#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "host/bench/known_body.hpp"
#include "host/diagnostics/estimators.hpp"

namespace inandout::testing {

inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// The law on [low, high] with density proportional to exp(-slope x - precision x^2 / 2).
struct Tilted {
  double precision = 0, slope = 0, low = -1, high = 1;

  /// Of the unnormalised density, up to a constant.
  double integral(double x) const {
    if (precision == 0) return slope == 0 ? x : -std::exp(-slope * x) / slope;
    // The form that keeps its accuracy in the tail that the interval lies in.
    const double root = std::sqrt(precision);
    const double z = root * x + slope / root;
    const double scale =
        std::sqrt(2 * std::numbers::pi / precision) * std::exp(slope * slope / precision / 2);
    return scale * (root * low + slope / root > 0 ? -normal_cdf(-z) : normal_cdf(z));
  }
  double mass() const { return integral(high) - integral(low); }
  double cdf(double x) const { return (integral(x) - integral(low)) / mass(); }

  double quantile(double share) const {
    double left = low;
    double right = high;
    for (int i = 0; i < 40; ++i) (cdf((left + right) / 2) < share ? left : right) = (left + right) / 2;
    return left;
  }
};

/// Under `max_law_score` for `count / rows_per_sample` effective draws of U(0,1).
inline double uniform_score(const std::vector<double>& values, double rows_per_sample = 1) {
  return distance_from_uniform(values) * std::sqrt(static_cast<double>(values.size()) / rows_per_sample);
}

/// The worst score over the columns of `rows`, each against its own law.
template <class Rows>
double marginal_score(const Rows& rows, const std::vector<Tilted>& laws, double rows_per_sample = 1) {
  double score = 0;
  for (std::size_t j = 0; j < laws.size(); ++j) {
    std::vector<double> uniforms;
    for (std::size_t i = j; i < rows.size(); i += laws.size()) uniforms.push_back(laws[j].cdf(rows[i]));
    score = std::max(score, uniform_score(uniforms, rows_per_sample));
  }
  return score;
}

inline Polytope box(int dimension, double low = -1, double high = 1) {
  Polytope polytope(dimension);
  for (Variable& variable : polytope.variables) {
    variable.lower = low;
    variable.upper = high;
  }
  return polytope;
}

}  // namespace inandout::testing
