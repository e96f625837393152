// The command line, once it is parsed.
#pragma once

#include "host/cli/console.hpp"
#include "host/cli/stated_target.hpp"
#include "inandout/inandout.hpp"

namespace inandout::cli {

struct Arguments {
  CommonOptions common;
  std::vector<std::string> paths;
  BodyOptions body;
  TargetArguments target;
  RunOptions run;  ///< stands in for the base of the next three
  SampleOptions sampling;
  CertifyOptions certifying;
  VolumeOptions measuring;
  CheckpointOptions checkpoints{.as_command = true};
  std::optional<std::int64_t> rows;
  double ess = 0;
  std::string output;
  bool float32 = false;
  bool certify = false;
  bool plan_only = false;
  std::string only;  ///< the benchmark's cases whose names hold this

  /// One job's options, completed by those that all share.
  template <class Options>
  Options completed(Options options, const StatedTarget& stated, Console& console) const {
    static_cast<RunOptions&>(options) = run;
    options.target = stated.as_written();
    options.control = console.control();
    return options;
  }
};

}  // namespace inandout::cli
