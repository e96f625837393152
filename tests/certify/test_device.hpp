#pragma once

#include "tests/kernels/device.hpp"

namespace inandout::testing {

/// The device option that this test program is for.
inline std::string test_device() {
  static const bool on_cpu =
      make_test_batch(KnownBody(1, 2).problem(), {descriptor_of(Walk::ball), 1, {}, {}})
          ->device()
          .starts_with("cpu");
  return on_cpu ? "cpu" : "cuda";
}

}  // namespace inandout::testing
