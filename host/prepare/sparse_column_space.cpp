// Pivots bring the columns to the form [I; T] with no large entry in T. Then I + T'T is well conditioned, but
// one long row of T would fill it. The quasi-definite [I T'; T -I] has the same determinant, and a sparse
// LDL' factor in any order (Vanderbei 1995).
#include <Eigen/SparseCholesky>

#include "host/prepare/basis_search.hpp"
#include "host/prepare/factorisations.hpp"
#include "host/prepare/sparse_region.hpp"

namespace inandout::prepare {
namespace {

constexpr double largest_entry = 10;

/// With a variable for each column and a constraint for each of these rows.
Tableau tableau_of(const Rows& matrix, const std::vector<int>& rows) {
  Polytope relations;
  relations.variables.resize(matrix.width);
  relations.constraints.resize(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k)
    matrix.for_each_entry(rows[k], [&](int column, double entry) {
      relations.constraints[k].terms.push_back({column, entry});
    });
  return Tableau(relations);
}

}  // namespace

ColumnSpace::ColumnSpace(const Rows& matrix, const Vector& point) {
  const int d = matrix.width;
  std::vector<int> order = indices(matrix.count());
  // Pivots in short rows fill in least.
  std::ranges::stable_sort(order, {}, [&](int row) { return matrix.entries(row).size(); });
  const Index n = std::ssize(order);
  Tableau tableau = tableau_of(matrix, order);
  Vector stiffness = Vector::Ones(d + n);
  stiffness.head(d).setZero();
  log_volume = bound_speeds(tableau, stiffness, largest_entry).value_or(NAN);

  std::vector<Eigen::Triplet<double>> entries;
  Vector right = Vector::Zero(n);
  for (int k = 0; k < n; ++k) {
    ProgressScope::poll_at(k);
    const bool basic = tableau.is_basic(d + k);
    entries.emplace_back(k, k, basic ? -1 : 1);
    const double value = point.size() > 0 ? point[order[k]] : 0;
    if (!basic) {
      right[k] += value;
      continue;
    }
    for (const Tableau::Entry& entry : tableau.rows()[tableau.row_of(d + k)].entries) {
      const int column = entry.quantity - d;
      assert(column >= 0);
      entries.emplace_back(std::max(k, column), std::min(k, column), entry.rounded());
      right[column] += entry.rounded() * value;
    }
  }
  Eigen::SparseMatrix<double> system(n, n);
  system.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factor(system);
  log_volume += factor.vectorD().array().abs().log().sum() / 2;
  squared_projection = right.dot(factor.solve(right));
}

}  // namespace inandout::prepare
