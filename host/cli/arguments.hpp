// The command line's options as plain data, and their meaning in the library's terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/cli/console.hpp"
#include "inandout/inandout.hpp"

namespace inandout::cli {

struct BodyArguments {
  ReadOptions reading;
  std::vector<std::string> bounds;  ///< each NAME=LOW:HIGH
  std::optional<double> objective_fraction;
};

struct TargetArguments {
  std::string kind = "uniform";
  std::string mean;
  std::optional<double> sigma;
  std::string covariance;
  std::string slope;
};

struct Arguments {
  CommonOptions common;
  std::vector<std::string> paths;
  BodyArguments body;
  TargetArguments target;
  SampleOptions sampling;
  std::optional<std::int64_t> rows;
  double ess = 0;
  std::string output;
  bool float32 = false;
  bool resume = false;
  double checkpoint_seconds = 10;
  std::optional<double> certify;
  double failure = 1e-3;
  bool plan_only = false;
  bool talk_schedule = false;
  double error = VolumeOptions().error;
  Schedule schedule = Schedule::gaussian;
  std::string only;  ///< the benchmark's cases whose names hold this
};

/// Reads and prepares a body, or loads a prepared one, and adds the time to `seconds`.
/// `known` sees the polytope first, and may supply its prepared form.
Body load_body(const std::string& path, const BodyArguments& arguments, const Control& control,
               Seconds& seconds, const std::function<std::optional<Body>(const Polytope&)>& known = {});

/// Refuses an output that would replace the input.
void require_distinct(const Arguments& arguments);

Target make_target(const TargetArguments& arguments);

}  // namespace inandout::cli
