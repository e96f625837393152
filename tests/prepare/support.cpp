#include "tests/prepare/support.hpp"

#include <algorithm>
#include <cmath>

#include "host/prepare/matrix.hpp"

namespace inandout::testing {
namespace {

using prepare::to_vector, prepare::view;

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
  const auto normals = prepare::normals_of(frame);
  Random random(frame.facets());
  std::vector<Vector> points;
  for (int ray = 0; ray < 64; ++ray) {
    Eigen::VectorXd z = view(normal_vector(random, frame.dimension));
    if (ray % 2 == 0 && frame.facets() > 0) z = normals.row(below(random, frame.facets()));
    double gauge = 0.1 * z.norm();
    for (int i = 0; i < frame.facets(); ++i)
      gauge = std::max(gauge, normals.row(i).dot(z) / frame.offsets[i]);
    points.push_back(point_at(frame, to_vector(z / gauge)));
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

Vector rotation(Random& random, int size) {
  prepare::Matrix result = prepare::Matrix::Zero(size, size);
  for (int i = 0; i < size; ++i) {
    Eigen::VectorXd row = view(normal_vector(random, size));
    for (int pass = 0; pass < 2; ++pass) row -= result.transpose() * (result * row);
    result.row(i) = row.normalized();
  }
  return to_vector(result);
}

double dot(std::span<const double> a, std::span<const double> b) { return view(a).dot(view(b)); }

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
    polytope.add_inequality(row, view(row).norm() * uniform(random, 1, farthest));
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

Polytope preimage(const Polytope& polytope, const Vector& map, const Vector& centre) {
  const auto rows = view(map.data(), std::ssize(centre), std::ssize(centre));
  Polytope result(centre.size());
  for (const Constraint& constraint : all_rows(polytope)) {
    Vector row(centre.size());
    for (const auto [variable, coefficient] : constraint.terms)
      Eigen::RowVectorXd::Map(row.data(), rows.cols()) += coefficient * rows.row(variable);
    const double height = dot(row, centre);
    result.add_inequality(row, constraint.upper + height);
    result.constraints.back().lower = constraint.lower + height;
  }
  return result;
}

Vector point_at(const Frame& frame, const Vector& z) {
  return to_vector(view(frame.shift) + prepare::basis_of(frame).lazyProduct(view(z)));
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
