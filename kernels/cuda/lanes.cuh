// The GPU's value type is a plain float. This header defines its operations.
#pragma once

#include <cuda_runtime.h>
#include <curand_philox4x32_x.h>

#include <cstddef>
#include <cstdint>

#include "kernels/launch.hpp"

#define INANDOUT_BACK_END cuda
#define INANDOUT_FN __device__ __forceinline__
#define INANDOUT_LAMBDA
#define INANDOUT_UNROLL _Pragma("unroll")

namespace inandout::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

template <class V>
using MaskOf = bool;

// Built with --use_fast_math, these are single instructions that are good to the last bit or two.
INANDOUT_FN float select(bool when, float yes, float no) { return when ? yes : no; }
INANDOUT_FN float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
INANDOUT_FN float maximum(float a, float b) { return fmaxf(a, b); }
INANDOUT_FN float minimum(float a, float b) { return fminf(a, b); }
INANDOUT_FN float absolute(float a) { return fabsf(a); }
INANDOUT_FN float square_root(float a) { return sqrtf(a); }
INANDOUT_FN float inverse_root(float a) { return rsqrtf(a); }
INANDOUT_FN float reciprocal(float a) { return 1 / a; }
INANDOUT_FN float reciprocal_exact(float a) { return 1 / a; }
INANDOUT_FN bool any(bool flag) { return __any_sync(whole_warp, flag) != 0; }

// As unsigned integers, positive floats come first and in order; as signed ones, negative floats come first,
// nearest zero first.
INANDOUT_FN float nearest_positive(float a, float b) {
  return __uint_as_float(min(__float_as_uint(a), __float_as_uint(b)));
}
INANDOUT_FN float nearest_negative(float a, float b) {
  return __int_as_float(min(__float_as_int(a), __float_as_int(b)));
}

template <class W>
struct Block {
  W word[4];
};

INANDOUT_FN Block<std::uint32_t> philox(std::uint64_t seed, std::uint64_t position, std::uint32_t chain,
                                        std::uint32_t last_word) {
  const uint4 bits = curand_Philox4x32_10(make_uint4(position, position >> 32, chain, last_word),
                                          make_uint2(seed, seed >> 32));
  return {{bits.x, bits.y, bits.z, bits.w}};
}

/// In (0, 1].
INANDOUT_FN float to_uniform(std::uint32_t word) { return static_cast<float>(word) * 0x1p-32F + 0x1p-33F; }
INANDOUT_FN float minus_two_log(float uniform) { return 1.38629436F * fabsf(__log2f(uniform)); }

/// The point at this radius and at angle / 2^32 of a turn.
INANDOUT_FN void from_polar(float radius, std::uint32_t angle, float& x, float& y) {
  const float radians = static_cast<float>(static_cast<std::int32_t>(angle)) * (3.14159265F * 0x1p-31F);
  x = radius * __cosf(radians);
  y = radius * __sinf(radians);
}

}  // namespace inandout::cuda

#include "kernels/walks/shared/noise-inl.hpp"

namespace inandout::cuda {

using ChainNoise = Noise<float, std::uint32_t>;

INANDOUT_FN std::size_t thread_index() {
  return static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// One thread's array in a scratch buffer. A warp's arrays are interleaved, so that its accesses coalesce.
class ThreadArray {
 public:
  INANDOUT_FN ThreadArray(float* scratch, int floats_per_thread, std::size_t thread)
      : data_(scratch + thread / warp_size * warp_size * floats_per_thread + thread % warp_size) {}

  INANDOUT_FN float& operator[](int i) const { return data_[i * warp_size]; }

 private:
  float* data_;
};

/// Stores coordinate j of a chain at the end of a draw.
INANDOUT_FN void record_coordinate(const Launch& launch, int draw, int chain, int j, float value) {
  if (launch.record != nullptr)
    launch.record[(static_cast<std::size_t>(draw) * (launch.chains + launch.record_gap) + chain) *
                      launch.dimension +
                  j] = value;
  if (draw + 1 == launch.draws) launch.points[static_cast<std::size_t>(chain) * launch.dimension + j] = value;
}

}  // namespace inandout::cuda
