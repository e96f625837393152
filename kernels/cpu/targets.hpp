// Comes before any Highway header.
#pragma once

// One target for each vector width is enough, and packs need vectors of a fixed size.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR))
