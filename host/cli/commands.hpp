// The subcommands, and what they share.
#pragma once

#include "host/cli/arguments.hpp"

namespace inandout::cli {

/// The command's one body, whose caveats are shown once it is prepared.
BodySource only_body(const Arguments& arguments, Console& console);

inline std::string describe_run(const RunReport& report) {
  return fmt::format("{} on {}, seed {}, {} chains", name_of(report.walk), report.device, report.seed,
                     report.chains);
}

inline std::string describe_seconds(const Seconds& seconds) {
  return fmt::format("{:.2f} s: read {:.2f}, prepare {:.2f}, warm-up {:.2f}, sample {:.2f}, write {:.2f}",
                     seconds.read + seconds.prepare + seconds.warmup + seconds.sample + seconds.write,
                     seconds.read, seconds.prepare, seconds.warmup, seconds.sample, seconds.write);
}

void run_info(const Arguments& arguments, Console& console);
void run_prepare(const Arguments& arguments, Console& console);
void run_sample(const Arguments& arguments, Console& console);
void run_volume(const Arguments& arguments, Console& console);
void run_bench(const Arguments& arguments, Console& console);

}  // namespace inandout::cli
