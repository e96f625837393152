#include "tests/prepare/support.hpp"

#include <algorithm>
#include <cmath>

namespace inandout::testing {
namespace {

int below(Random& random, int count) { return static_cast<int>(random() % count); }

/// The polytope's constraints, and one for each bounded variable.
std::vector<Constraint> all_rows(const Polytope& polytope) {
  std::vector<Constraint> rows = polytope.constraints;
  for (int j = 0; j < std::ssize(polytope.variables); ++j) {
    const Variable& variable = polytope.variables[j];
    if (variable.lower > -infinity || variable.upper < infinity)
      rows.push_back({variable.name, {{j, 1}}, variable.lower, variable.upper});
  }
  return rows;
}

/// Ends of rays from the origin, along random directions and along normals, cut off at distance 10.
std::vector<Vector> boundary_points(const Frame& frame) {
  const Matrix normals(frame.facets(), frame.dimension, frame.normals);
  const Matrix basis(frame.variables(), frame.dimension, frame.basis);
  Random random(frame.facets());
  std::vector<Vector> points;
  for (int ray = 0; ray < 64; ++ray) {
    Vector z = normal_vector(random, frame.dimension);
    if (ray % 2 == 0 && normals.rows > 0) std::ranges::copy(normals[below(random, normals.rows)], z.begin());
    const Vector heights = times(normals, z);
    double gauge = 0.1 * prepare::norm(z);
    for (int i = 0; i < normals.rows; ++i) gauge = std::max(gauge, heights[i] / frame.offsets[i]);
    prepare::scale(z, 1 / gauge);
    points.push_back(times(basis, z));
    prepare::add_scaled(points.back(), 1, frame.shift);
  }
  return points;
}

}  // namespace

double uniform(Random& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

Vector normal_vector(Random& random, int size) {
  std::normal_distribution<double> normal;
  Vector values(size);
  for (double& value : values) value = normal(random);
  return values;
}

Matrix rotation(Random& random, int size) {
  Matrix result(size, size);
  for (int i = 0; i < size; ++i) {
    Vector row = normal_vector(random, size);
    for (int pass = 0; pass < 2; ++pass)
      prepare::add_scaled(row, -1, transposed_times(result, times(result, row)));
    prepare::add_scaled(result[i], 1 / prepare::norm(row), row);
  }
  return result;
}

Polytope box(const Vector& lower, const Vector& upper) {
  Polytope polytope(lower.size());
  for (std::size_t j = 0; j < lower.size(); ++j) {
    polytope.variables[j].lower = lower[j];
    polytope.variables[j].upper = upper[j];
  }
  return polytope;
}

Polytope cube(int dimension) { return box(Vector(dimension, -1), Vector(dimension, 1)); }

Polytope orthant(int dimension) { return box(Vector(dimension, 0), Vector(dimension, infinity)); }

Polytope simplex(int variables) {
  Polytope polytope = orthant(variables);
  polytope.add_equality(Vector(variables, 1), 1);
  return polytope;
}

Polytope birkhoff(int size) {
  Polytope polytope = orthant(size * size);
  for (int line = 0; line < size; ++line)
    for (const bool across : {true, false}) {
      Vector row(polytope.variables.size());
      for (int k = 0; k < size; ++k) row[across ? line * size + k : k * size + line] = 1;
      polytope.add_equality(row, 1);
    }
  return polytope;
}

Polytope random_polytope(Random& random, int dimension, int rows, double farthest) {
  Polytope polytope(dimension);
  for (int i = 0; i < rows; ++i) {
    const Vector row = normal_vector(random, dimension);
    polytope.add_inequality(row, prepare::norm(row) * uniform(random, 1, farthest));
  }
  return polytope;
}

Polytope network(Random& random, int reactions, int dimension) {
  Polytope polytope = box(Vector(reactions, 0), Vector(reactions, 1000));
  const int metabolites = reactions - dimension;
  const int cofactors = std::max(2, metabolites / 100);
  polytope.constraints.assign(metabolites, {"", {}, 0, 0});
  const auto use = [&](int reaction, int metabolite, double amount) {
    polytope.constraints[metabolite].terms.push_back({reaction, amount});
  };
  const auto near = [&](int metabolite) {
    return below(random, 8) == 0 ? below(random, metabolite) : std::max(0, metabolite - 1 - below(random, 4));
  };
  for (int j = 0; j < reactions; ++j) {
    Variable& flux = polytope.variables[j];
    if (below(random, 3) == 0 || j < cofactors) flux.lower = j < cofactors ? -10 : -1000;
    // Reaction j makes metabolite j; the rest drain metabolites, or turn them into earlier ones.
    const int subject = j < metabolites ? j : cofactors + below(random, metabolites - cofactors);
    use(j, subject, j < metabolites ? 1 : -1);
    if (j < cofactors || (j >= metabolites && below(random, 3) == 0)) continue;
    const int other = below(random, 2) == 0 ? subject - 1 : near(subject);
    use(j, j < metabolites ? subject - 1 : other, j < metabolites ? -1 : 1);
    if (below(random, 4) == 0) use(j, near(subject), below(random, 2) == 0 ? 0.5 : -1);
    if (below(random, 2) == 0) use(j, below(random, cofactors), below(random, 2) == 0 ? 1 : -1);
  }
  return polytope;
}

Polytope pulled_back(const Polytope& polytope, const Matrix& map, const Vector& centre) {
  Polytope result(map.columns);
  for (const Constraint& constraint : all_rows(polytope)) {
    Vector row(map.columns);
    for (const auto [variable, coefficient] : constraint.terms)
      prepare::add_scaled(row, coefficient, map[variable]);
    const double height = prepare::dot(row, centre);
    result.add_inequality(row, constraint.upper + height);
    result.constraints.back().lower = constraint.lower + height;
  }
  return result;
}

double worst_violation(const Polytope& polytope, const Frame& frame) {
  const std::vector<Vector> points = boundary_points(frame);
  Vector sizes(frame.variables());
  for (const Vector& x : points)
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (!std::isfinite(x[j])) return infinity;
      sizes[j] = std::max(sizes[j], std::abs(x[j]));
    }
  double worst = 0;
  for (const Constraint& row : all_rows(polytope))
    for (const Vector& x : points) {
      double sum = 0;
      double magnitude = 0;
      for (const auto [variable, coefficient] : row.terms) {
        sum += coefficient * x[variable];
        magnitude += std::abs(coefficient) * sizes[variable];
      }
      const double nearest = std::clamp(sum, row.lower, std::max(row.lower, row.upper));
      if (nearest != sum) worst = std::max(worst, std::abs(sum - nearest) / (magnitude + std::abs(nearest)));
    }
  return worst;
}

}  // namespace inandout::testing
