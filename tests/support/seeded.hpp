#pragma once

#include <cstdint>

namespace inandout::testing {

/// Default options for a repeatable run on the CPU.
template <class Options>
Options seeded(std::uint64_t seed = 1) {
  Options options;
  options.seed = seed;
  options.device = "cpu";
  return options;
}

}  // namespace inandout::testing
