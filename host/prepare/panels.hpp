#pragma once

#include "host/prepare/matrix.hpp"

// Factorisations cut into panels, for matrices so large that a single call of LAPACK would delay a stop. They
// poll the current `ProgressScope`, and do what their namesakes in matrix.hpp do.
namespace inandout::prepare::panels {

bool factor_cholesky(Matrix& a);
void invert_triangle(Matrix& lower);
Matrix eigenvectors(const Matrix& a);

/// LAPACK's `dgetrf`, on a tall matrix whose columns are the rows of `factors`. Returns the swaps.
std::vector<int> eliminate(Matrix& factors);

}  // namespace inandout::prepare::panels
