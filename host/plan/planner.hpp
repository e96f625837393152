// The choices made before any chain moves: walk, coordinates, device and chains. They depend on the job and
// the kind of device alone, so that a seed fixes the result.
#pragma once

#include <memory>
#include <optional>

#include "host/plan/placement.hpp"
#include "host/plan/slack_frame.hpp"
#include "inandout/certify.hpp"
#include "inandout/volume.hpp"
#include "kernels/walks/descriptor.hpp"

namespace inandout {

struct Job {
  Job(const SampleOptions& options, std::int64_t rows)
      : options(options),
        rows(rows),
        thin(options.thin),
        step_size(options.step_size),
        max_trials(options.max_trials) {}
  explicit Job(const VolumeOptions& options)
      : options(options), schedule(options.schedule), error(options.error) {}
  /// Certified chains cost what their certificate says.
  Job(const CertifyOptions& options, Demand demand) : options(options), certified(std::move(demand)) {}

  const RunOptions& options;
  const WalkDescriptor* walk = descriptor_of(options.walk);  ///< null leaves the choice to the planner
  std::int64_t rows = 0;
  std::int64_t thin = 0;
  double step_size = 0;
  int max_trials = 0;
  std::optional<Schedule> schedule;
  double error = 0;
  std::optional<Demand> certified;
  bool dense = false;  ///< rules out the sparse form, once that has failed
};

struct Ensemble {
  const WalkDescriptor* walk = nullptr;
  int count = 0;
};

struct Plan {
  ShapedTarget target;                ///< in the rounded or the aligned frame
  std::shared_ptr<SlackFrame> slack;  ///< where set, the chains walk in this frame
  Placement placement;
  Ensemble chains;
  /// The best walk that has no axes, for where the plan's has. It takes over if a row needs more steps than
  /// `affordable_steps`.
  Ensemble standby;
  double affordable_steps = infinity;
  std::int64_t sweeps = 0;  ///< that move a chain about as far as its spread, for a walk with axes
  bool uniform = true;
  std::vector<double> lower, upper;  ///< the variables' bounds

  const WalkDescriptor& walk() const { return *chains.walk; }
  const Frame& frame() const { return slack ? slack->frame : target.frame; }
  Problem problem() const;
  /// To the standby. A plan for the sparse form must be made again instead, for a `dense` job.
  void fall_back();
};

/// Takes a sparse body as it is where a walk along its axes serves the job and pays, and otherwise its dense
/// form. Throws `InputError` where the job's walk cannot serve it, and names those that can.
Plan make_plan(const Job& job, const Body& body, const Progress& progress);
/// The same, once the form is chosen and rounded for the target. Where a sparse frame does not pay, the plan
/// has no slack frame and no walk.
Plan make_plan(const Job& job, ShapedTarget target, const Polytope& polytope, const Progress& progress);

/// The frame's facets or oracle alone, with the uniform target and no map back.
Problem facets_of(const Frame& frame);
/// The same with the map back.
Problem problem_of(const Frame& frame);
Problem with_potential(Problem problem, const ShapedTarget& target);

std::uint64_t choose_seed(const RunOptions& options);

}  // namespace inandout
