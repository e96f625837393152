#pragma once

#include "kernels/cuda/lanes.cuh"

namespace inandout::cuda {

/// sums (16 facets x 8 chains) += facets (16 x 16) times proposals (16 x 8), in PTX's fragment layout.
INANDOUT_FN void warp_multiply_add(float (&sums)[4], const uint4& facets, unsigned first, unsigned second) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(facets.x), "r"(facets.y), "r"(facets.z), "r"(facets.w), "r"(first), "r"(second));
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};\n"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(facets.x), "r"(facets.y), "r"(facets.z), "r"(facets.w), "r"(first), "r"(second));
#endif
}

}  // namespace inandout::cuda
