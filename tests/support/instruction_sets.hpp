#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace inandout::testing {

template <class Check>
void for_each_instruction_set(Check check) {
  for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2, HWY_NEON_WITHOUT_AES}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace inandout::testing
