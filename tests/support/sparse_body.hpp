#pragma once

#include "host/prepare/preparation.hpp"

namespace inandout::testing {

/// In the sparse form, however small it is.
inline Body sparse_body(Polytope polytope) {
  return Body(std::make_shared<const Prepared>(
      prepare::prepare(std::move(polytope), default_tolerance, Progress(), Form::sparse)));
}

}  // namespace inandout::testing
