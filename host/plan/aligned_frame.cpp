#include "host/plan/aligned_frame.hpp"

#include <algorithm>

#include "host/common/progress.hpp"
#include "host/prepare/matrix.hpp"

namespace inandout {

Frame aligned_frame(Frame frame, const Progress& progress) {
  using prepare::Matrix;
  const int d = frame.dimension;
  if (d < 2 || frame.facets() <= d) return frame;
  const ProgressScope stage(progress, "choosing axes");
  const Matrix normals(frame.facets(), d, frame.normals);
  std::vector<int> chosen = independent_rows(normals);
  // Facets that are near in the input tend to belong to one factor.
  std::ranges::sort(chosen);

  // The chosen normals are L Q, where L L' is their Gram matrix.
  Matrix axes = select(normals, chosen);
  Matrix lower = times_transposed(axes, axes, d);
  if (!factor_cholesky(lower)) return frame;
  solve_triangle(lower, axes);
  frame.normals = times_transposed(normals, axes, d).values;
  frame.basis = times_transposed(Matrix(frame.variables(), d, std::move(frame.basis)), axes, d).values;
  // Rounding leaves the axes not quite orthonormal.
  frame.log_jacobian += invert(axes);
  return frame;
}

}  // namespace inandout
