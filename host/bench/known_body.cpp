#include "host/bench/known_body.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "host/diagnostics/estimators.hpp"
#include "kernels/primitives.hpp"
#include "kernels/tables.hpp"

namespace inandout {

using std::numbers::pi;

KnownBody::KnownBody(int dimension, int facets, std::uint64_t seed) {
  frame_.dimension = dimension;
  if (facets <= 2 * dimension) {
    for (int left = facets - dimension, used = 0; left > 0; --left) {
      const int size = (dimension - used) / left;
      add_factor(size, size + 1);
      used += size;
    }
  } else {
    if (dimension % 2 == 1) add_factor(1, 2);
    for (int left = dimension / 2; left > 0; --left) add_factor(2, (facets - frame_.facets()) / left);
  }

  // Rounds of plane rotations mix every coordinate with every other, at far less cost than a dense rotation.
  std::mt19937_64 random(seed);
  std::vector<int> order = prepare::indices(dimension);
  for (int reach = 1; reach < 16 * dimension * dimension; reach *= 2) {
    std::ranges::shuffle(order, random);
    for (int i = 0; i + 1 < dimension; i += 2) {
      const double angle = std::uniform_real_distribution(0.0, 2 * pi)(random);
      turns_.push_back({order[i], order[i + 1], std::cos(angle), std::sin(angle)});
    }
  }
  for (std::size_t i = 0; i < frame_.offsets.size(); ++i)
    rotate(std::span(frame_.normals).subspan(i * dimension, dimension));
  frame_.shift.resize(dimension);
  frame_.basis = prepare::to_vector(prepare::Matrix::Identity(dimension, dimension));
}

void KnownBody::add_factor(int dimension, int facets) {
  const int first = factors_.empty() ? 0 : factors_.back().first_coordinate + factors_.back().dimension;
  const Factor factor = factors_.emplace_back(Factor{first, dimension, frame_.facets(), facets});
  const double k = dimension;
  for (int i = 0; i < facets; ++i) {
    frame_.offsets.push_back(1);
    frame_.normals.resize(frame_.offsets.size() * frame_.dimension);
    double* normal = &frame_.normals[frame_.normals.size() - frame_.dimension + first];
    if (factor.is_simplex()) {
      // Column i of the Helmert matrix.
      for (int j = std::max(i - 1, 0); j < dimension; ++j)
        normal[j] = (j < i ? -i : 1) * std::sqrt((k + 1) / k / (j + 1.0) / (j + 2.0));
    } else {
      normal[0] = std::cos(2 * pi * i / facets);
      normal[1] = std::sin(2 * pi * i / facets);
    }
  }
  log_volume_ += factor.is_simplex()
                     ? k / 2 * std::log(k) + (k + 1) / 2 * std::log(k + 1) - std::lgamma(k + 1)
                     : std::log(facets * std::tan(pi / facets));
}

void KnownBody::rotate(std::span<double> vector) const {
  for (const Turn& turn : turns_) {
    const double first = vector[turn.first];
    vector[turn.first] = turn.cosine * first - turn.sine * vector[turn.second];
    vector[turn.second] = turn.sine * first + turn.cosine * vector[turn.second];
  }
}

Polytope KnownBody::polytope() const {
  const std::size_t d = frame_.dimension;
  Polytope polytope(d);
  for (std::size_t i = 0; i < frame_.offsets.size(); ++i)
    polytope.add_inequality(std::span(frame_.normals).subspan(i * d, d), 1);
  return polytope;
}

std::vector<float> KnownBody::exact_points(int count, std::uint64_t seed) const {
  const std::size_t d = frame_.dimension;
  std::vector<float> points(count * d);
  constexpr std::size_t block = 256;
  prepare::for_blocks(count, block, [&](std::size_t first, std::size_t size) {
    std::mt19937_64 random(seed << 20 ^ first / block);
    std::uniform_real_distribution<double> uniform;
    std::vector<double> point(d);
    std::vector<double> weights;
    for (std::size_t i = first; i < first + size; ++i) {
      for (const Factor& factor : factors_) {
        double* own = &point[factor.first_coordinate];
        if (factor.is_simplex()) {
          // Dirichlet weights on the vertices, which are -k times the normals.
          weights.resize(factor.facets);
          for (double& weight : weights) weight = -std::log1p(-uniform(random));
          const double scale = -std::sqrt(factor.dimension * (factor.dimension + 1.0)) /
                               std::reduce(weights.begin(), weights.end());
          double before = 0;
          for (int j = 0; j < factor.dimension; ++j) {
            before += weights[j];
            own[j] = scale * (before - (j + 1) * weights[j + 1]) / std::sqrt((j + 1.0) * (j + 2.0));
          }
        } else {
          // A uniform point in the triangle under a random side.
          const double angle = 2 * pi * static_cast<double>(random() % factor.facets) / factor.facets;
          const double height = std::sqrt(uniform(random));
          const double across = height * std::tan(pi / factor.facets) * (2 * uniform(random) - 1);
          own[0] = height * std::cos(angle) - across * std::sin(angle);
          own[1] = height * std::sin(angle) + across * std::cos(angle);
        }
      }
      rotate(point);
      std::ranges::copy(point, &points[i * d]);
    }
  });
  return points;
}

double KnownBody::law_score(std::span<const float> points) const {
  const int d = frame_.dimension;
  const int stride = round_up(frame_.facets(), cpu::group_size);
  const Gauges facets(problem());
  // Factors are independent, so their statistics can be pooled.
  std::vector<double> gauges;
  std::vector<double> factor_gauges;
  std::vector<double> marginals;
  constexpr std::size_t block = 48;
  std::vector<float> heights;
  for (std::size_t i = 0; i < points.size() / d; ++i) {
    if (i % block == 0)
      heights = facets.heights(points.subspan(i * d, std::min(block * d, points.size() - i * d)));
    double gauge = 0;
    for (const Factor& factor : factors_) {
      const auto own = std::span(heights).subspan(i % block * stride + factor.first_facet, factor.facets);
      const double top = std::ranges::max(own);
      if (!(top <= 1 + 1e-4)) return infinity;
      gauge = std::max(gauge, top);
      factor_gauges.push_back(std::pow(top, factor.dimension));
      if (factor.is_simplex())
        marginals.push_back(std::pow(1 - (1.0 - own[0]) / factor.facets, factor.dimension));
    }
    gauges.push_back(std::pow(gauge, d));
  }
  double score = 0;
  for (const auto* values : {&gauges, &factor_gauges, &marginals})
    if (!values->empty())
      score =
          std::max(score, distance_from_uniform(*values) * std::sqrt(static_cast<double>(values->size())));
  return score;
}

}  // namespace inandout
