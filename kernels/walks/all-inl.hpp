// Every walk's mathematics, on a value type V that holds one number for each lane.
//
// These headers have no include guards, as Highway compiles them once for each instruction set. A back end
// first defines INANDOUT_BACK_END (its namespace), INANDOUT_FN and INANDOUT_LAMBDA (its qualifiers),
// INANDOUT_UNROLL, and the lane operations, as kernels/cuda/lanes.cuh does in their simplest form.

// A value of type V that a loop stores is not const: GCC would also store it on the stack, at a cost of 10%.

// clang-format off
#include "kernels/walks/noise-inl.hpp"
#include "kernels/walks/in_and_out-inl.hpp"
#include "kernels/walks/ball-inl.hpp"
#include "kernels/walks/trials-inl.hpp"
#include "kernels/walks/billiard-inl.hpp"
#include "kernels/walks/chords-inl.hpp"
// clang-format on
