// The command line's options as plain data, and their meaning in the library's terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/cli/console.hpp"
#include "inandout/inandout.hpp"

namespace inandout::cli {

struct BodyArguments {
  bool relax_integers = false;
  std::vector<std::string> bounds;  ///< each NAME=LOW:HIGH
  std::optional<double> default_bound;
  std::optional<double> objective_fraction;
  std::optional<double> tolerance;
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
  double failure = CertifyOptions().failure;
  bool plan_only = false;
  bool talk_schedule = false;
  double error = VolumeOptions().error;
  Schedule schedule = Schedule::gaussian;
  std::string only;  ///< the benchmark's cases whose names hold this
};

/// Nothing unless the whole text is one number.
std::optional<double> to_number(const std::string& text);

/// A body as it was read, with the bounds of the command line.
struct Input {
  std::string path;
  Polytope polytope;
  std::optional<Body> prepared;  ///< where the file was a prepared body, and no option changes it
};

// Each of these adds its time to `seconds`.
Input read_input(const std::string& path, const BodyArguments& arguments, const Control& control,
                 Seconds& seconds);
Body prepare_input(Input input, const BodyArguments& arguments, const Control& control, Seconds& seconds);
/// Both steps for the command's one body, whose caveat it shows.
Body load_body(const Arguments& arguments, Console& console, Seconds& seconds);

/// What the reader and the preparation had to assume; empty where nothing.
std::string caveats_of(const Body& body);

/// Refuses an output that would replace an input.
void require_distinct(const Arguments& arguments);

}  // namespace inandout::cli
