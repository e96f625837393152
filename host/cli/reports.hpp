// The words that sampling and volume estimation share.
#pragma once

#include <fmt/format.h>

#include "inandout/run.hpp"

namespace inandout::cli {

inline std::string describe_run(const RunReport& report) {
  return fmt::format("{} on {}, seed {}, {} chains", name_of(report.walk), report.device, report.seed,
                     report.chains);
}

inline std::string describe_seconds(const Seconds& seconds) {
  return fmt::format("{:.2f} s: read {:.2f}, prepare {:.2f}, warm-up {:.2f}, sample {:.2f}, write {:.2f}",
                     seconds.read + seconds.prepare + seconds.warmup + seconds.sample + seconds.write,
                     seconds.read, seconds.prepare, seconds.warmup, seconds.sample, seconds.write);
}

}  // namespace inandout::cli
