#pragma once

#include <gmock/gmock.h>

#include "inandout/error.hpp"
#include "tests/prepare/support.hpp"

namespace inandout::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Matches a call that throws an `InputError` whose message holds all the words.
template <class... Words>
auto refuses(const Words&... words) {
  return ::testing::ThrowsMessage<InputError>(AllOf(HasSubstr(words)...));
}

/// Prepares the polytope without repair, and checks its status, its dimension and that its frame maps into
/// it.
inline Body expect_body(const Polytope& polytope, Status status, int dimension) {
  Body body(polytope, {}, 0);
  EXPECT_EQ(name_of(body.status()), name_of(status)) << body.diagnosis();
  EXPECT_EQ(body.dimension(), dimension);
  if (body.status() != Status::empty) {
    EXPECT_LT(worst_violation(polytope, body.prepared().frame), 1e-9);
  }
  return body;
}

inline void expect_same_frame(const Frame& a, const Frame& b) {
  EXPECT_TRUE(a.normals == b.normals && a.offsets == b.offsets);
  EXPECT_TRUE(a.basis == b.basis && a.shift == b.shift);
  EXPECT_TRUE(a.normal_pattern == b.normal_pattern && a.basis_pattern == b.basis_pattern);
  EXPECT_EQ(a.log_jacobian, b.log_jacobian);
}

}  // namespace inandout::testing
