// Compiles the file that HWY_TARGET_INCLUDE names once for each instruction set, with the CPU's lane types.
// That file includes this one last, and then calls HWY_BEFORE_NAMESPACE. There is no include guard.

// Headers must not first be read under an instruction set's options.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <memory>
#include <numbers>
#include <type_traits>
#include <vector>

#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"

// One target for each vector width is enough, and packs need vectors of a fixed size.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR))

#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
// clang-format off
#include "kernels/cpu/lanes-inl.hpp"
#include "kernels/cpu/random-inl.hpp"
#include "kernels/cpu/product-inl.hpp"
#include "kernels/walks/shared/noise-inl.hpp"
#include "kernels/cpu/group-inl.hpp"
// clang-format on
HWY_AFTER_NAMESPACE();
