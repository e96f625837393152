#pragma once

#include "host/targets/target.hpp"
#include "kernels/archive.hpp"

namespace inandout::targets {

/// Each alternative of `Target` specialises this in its own folder, with:
///   name, normalised, bytes   what their namesakes in target.hpp return
///   frames                    the memory that `shape` needs, in copies of the body's frame
///   suits_oracle              whether a body given by an oracle was rounded for this very target
///   suits_sparse              whether `shape` takes a sparse body
///   shape                     `shape_target`, for a body that has points
template <class Kind>
struct Descriptor;

/// The uniform law in a frame, to which a kind adds its potential.
inline ShapedTarget flat_target(Frame frame) {
  const std::vector<double> zeros(frame.dimension);
  return {std::move(frame), zeros, zeros};
}

}  // namespace inandout::targets
