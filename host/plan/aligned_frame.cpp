#include "host/plan/aligned_frame.hpp"

#include <algorithm>

#include "host/prepare/factorisations.hpp"

namespace inandout {

Frame aligned_frame(Frame frame, const Progress& progress) {
  using namespace prepare;
  const int d = frame.dimension;
  if (d < 2 || frame.facets() <= d) return frame;
  const ProgressScope stage(progress, "choosing axes");
  std::vector<int> chosen = Elimination(normals_of(frame)).independent_rows();
  // Facets that are near in the input tend to belong to one factor.
  std::ranges::sort(chosen);

  // The chosen normals are L Q, where L L' is their Gram matrix.
  const Matrix normals = normals_of(frame)(chosen, all);
  const std::optional<Matrix> lower = cholesky(gram(normals.transpose()));
  if (!lower) return frame;
  const Matrix axes = solve_triangle(*lower, normals).transpose();
  frame.normals = to_vector(product(normals_of(frame), axes));
  frame.basis = to_vector(product(basis_of(frame), axes));
  // Rounding leaves the axes not quite orthonormal.
  frame.log_jacobian += Elimination(axes).log_determinant();
  return frame;
}

}  // namespace inandout
