// Four floats in a lane, and the few instructions that the billiard kernel needs spelled out.
#pragma once

#include "kernels/cuda/lanes.cuh"

namespace inandout::cuda {

struct alignas(16) Four {
  float value[4];

  INANDOUT_FN float& operator[](int i) { return value[i]; }
};

INANDOUT_FN Four& four_at(float* data) { return *reinterpret_cast<Four*>(data); }

INANDOUT_FN Four four_from_table(const float* data) { return *reinterpret_cast<const Four*>(data); }

/// One widening multiply-add, where an index of floats would take several instructions.
INANDOUT_FN const float* row_of(const float* table, unsigned row, unsigned stride) {
  const unsigned row_bytes = stride * sizeof(float);
  asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(table) : "r"(row), "r"(row_bytes));
  __builtin_assume(__isGlobal(table));
  return table;
}

/// `value` with the bits under `mask` replaced, in one instruction.
template <int mask>
INANDOUT_FN float with_bits(float value, int bits) {
  asm("lop3.b32 %0, %0, %1, %2, 0xba;" : "+f"(value) : "n"(mask), "r"(bits));
  return value;
}

template <int place>
INANDOUT_FN float marked(Four& rates) {
  asm("lop3.b32 %0, %0, 3, %1, 0xba;" : "+f"(rates[place]) : "n"(place));
  return rates[place];
}

/// Keeps a shared-memory address in a register, where the compiler would work it out again at every
/// reflection.
template <bool large>
INANDOUT_FN float* pinned(float* pointer) {
  if constexpr (large) return pointer;
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  asm volatile("" : "+r"(address));
  return static_cast<float*>(__cvta_shared_to_generic(address));
}

INANDOUT_FN int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(whole_warp, value);
#else
  for (int gap = 1; gap < warp_size; gap *= 2) value = max(value, __shfl_xor_sync(whole_warp, value, gap));
  return value;
#endif
}

}  // namespace inandout::cuda
