#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "host/prepare/indices.hpp"
#include "host/prepare/prepared.hpp"

namespace inandout::testing {

/// Matrices too are plain vectors, row by row, so that few tests need to compile Eigen.
using Vector = std::vector<double>;
using Random = std::mt19937_64;

double uniform(Random& random, double low, double high);
Vector normal_vector(Random& random, int size);
Vector rotation(Random& random, int size);
double dot(std::span<const double> a, std::span<const double> b);

Polytope box(const Vector& lower, const Vector& upper);
/// [-1, 1] in each variable.
Polytope cube(int dimension);
/// Each variable at least 0.
Polytope orthant(int dimension);
/// Variables that are at least 0 and sum to 1.
Polytope simplex(int variables);
/// Doubly stochastic matrices.
Polytope birkhoff(int size);
/// Random half-spaces at distances from 1 to `farthest`.
Polytope random_polytope(Random& random, int dimension, int rows, double farthest);
/// A flux network with about `dimension` degrees of freedom, shared cofactors, dead ends, and reactions that
/// only their directions block.
Polytope network(Random& random, int reactions, int dimension);

/// The polytope in variables y with x = map (y - centre), for a square map; bounds become rows.
Polytope preimage(const Polytope& polytope, const Vector& map, const Vector& centre);

/// shift + basis z
Vector point_at(const Frame& frame, const Vector& z);

/// The worst violation of the polytope by points on the frame's boundary, relative to the size of the terms.
double worst_violation(const Polytope& polytope, const Frame& frame);

}  // namespace inandout::testing
