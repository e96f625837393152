// The options of a run, each declared once. The command's flags, Python's keywords, the engine's checks and
// what a checkpoint is for all come from this table.
#pragma once

#include "host/common/option_values.hpp"
#include "inandout/certify.hpp"
#include "inandout/volume.hpp"

namespace inandout {

struct Option {
  std::string_view name;  ///< of the field, and of Python's keyword
  std::string_view help;
  ValueRange range =
      {};  ///< for a number; a default of 0 is allowed besides, and leaves the choice to the run
  bool must_match_checkpoint = true;
};

/// Calls add(field, option) for each option that the struct adds to its base.
template <class Options>
constexpr void declare_options(const auto& add) {
  if constexpr (std::same_as<Options, RunOptions>) {
    add(&Options::seed, {"seed", "Fixes the result (default: random, and reported)", {0, 0x1p63}});
    // A run's own state knows its kind of device, within which it may move.
    add(&Options::device, {"device", "auto, cpu, cuda or cuda:0,1", {}, false});
    add(&Options::walk, {"walk", "How the chains move"});
    add(&Options::chains, {"chains", "Independent chains", {1, 1 << 24}});
  } else if constexpr (std::same_as<Options, SampleOptions>) {
    add(&Options::thin,
        {"thin", "Steps between a chain's rows (default: enough to make them nearly independent)", counts});
    add(&Options::step_size,
        {"step_size",
         "In-and-Out's h, the ball's radius or the billiard's trajectory time, in the rounded body",
         {1e-12, 1e4}});
    add(&Options::max_trials, {"max_trials", "In-and-Out's N", {1, 1 << 20}});
  } else if constexpr (std::same_as<Options, VolumeOptions>) {
    add(&Options::error, {"error", "The standard error of ln volume to reach", {1e-5, 10}});
    add(&Options::schedule, {"schedule", "How to cool"});
  } else {
    static_assert(std::same_as<Options, CertifyOptions>);
    add(&Options::epsilon,
        {"epsilon", "Prove a Renyi-infinity divergence from uniform of at most this", {above_zero, 100}});
    add(&Options::failure, {"failure", "The chance that a chain must restart", {above_zero, 0.5}});
    add(&Options::talk_schedule, {"talk_schedule", "Cool in the published schedule's short strides"});
  }
}

/// Calls visit(option, value) for all of a job's options, the shared ones first.
template <class Options>
void for_each_option(Options& options, const auto& visit) {
  const auto add = [&](auto field, const Option& option) { visit(option, options.*field); };
  declare_options<RunOptions>(add);
  declare_options<std::remove_const_t<Options>>(add);
}

/// As in --step-size. The flag for epsilon is also what asks for a certificate.
std::string flag_of(std::string_view name);
std::string name_of_flag(std::string_view flag);

/// Each throws `InputError`, with the name of an option that is out of its range.
void check_options(const SampleOptions& options);
void check_options(const VolumeOptions& options);
void check_options(const CertifyOptions& options);

}  // namespace inandout
