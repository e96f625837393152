#include "host/plan/planner.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <random>

#include "host/plan/aligned_frame.hpp"
#include "host/prepare/factorisations.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/preparation.hpp"
#include "host/targets/target.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

/// About as much work as warm-up, in rows.
constexpr double warm_up_rows = 3000;
/// Cooling in slack coordinates takes a longer path, with costlier sweeps, than their estimates allow for.
constexpr double cooling_margin = 4;

constexpr int least_cpu_chains = 64;
constexpr int most_cpu_chains = 1024;
constexpr int least_gpu_chains = 256;
/// For the two blocks of rows that are on their way from a GPU. A CPU, which needs few chains, takes a
/// quarter.
constexpr std::size_t row_bytes = std::size_t{1} << 30;

/// Why the walk cannot serve the job; empty where it can.
std::string obstacle(const WalkDescriptor& walk, const Job& job, const BodyTraits& body) {
  if (job.certified && !walk.has_certificate) return "has no certificate";
  if (walk.needs > body.answers) return "needs facets, and an oracle has none";
  if (!is_uniform(job.options.target) && walk.keeps < Laws::potential)
    return "serves only the uniform target";
  if (job.schedule && walk.keeps == Laws::uniform) return "cannot estimate a volume";
  if (job.schedule && *job.schedule != Schedule::gaussian && walk.keeps < Laws::quadratic)
    return fmt::format("cannot follow the {} schedule", name_of(*job.schedule));
  if (job.step_size != 0 && walk.step_size == StepSize::none) return "has no step size";
  if (job.max_trials != 0 && !walk.has_trial_limit) return "has no trial limit";
  return {};
}

/// Those that serve the job, the most preferred first.
std::vector<const WalkDescriptor*> serving_walks(const Job& job, const BodyTraits& body) {
  std::vector<const WalkDescriptor*> serving;
  std::ranges::copy_if(walks::all, std::back_inserter(serving),
                       [&](const WalkDescriptor* walk) { return obstacle(*walk, job, body).empty(); });
  std::ranges::stable_sort(serving, std::greater(), &WalkDescriptor::preference);
  if (const std::string why = job.walk != nullptr ? obstacle(*job.walk, job, body) : ""; !why.empty()) {
    std::vector<std::string_view> names;
    for (const WalkDescriptor* walk : serving) names.push_back(name_of(walk->id));
    throw InputError(
        fmt::format("the {} walk {}: use {}", name_of(job.walk->id), why, fmt::join(names, " or ")));
  }
  return serving;
}

bool has_axes(const WalkDescriptor* walk) { return walk->coordinates == Coordinates::slack; }

/// The walk with axes, which pays only in slack coordinates unless it was asked for, and the best without.
std::pair<const WalkDescriptor*, const WalkDescriptor*> choose_walks(const Job& job, const BodyTraits& body) {
  std::vector<const WalkDescriptor*> serving = serving_walks(job, body);
  // A number that the user gives must mean the same on every body: a thinning never counts single
  // coordinates, and a step size goes to the walk that a trial limit would.
  std::erase_if(serving, [&](const WalkDescriptor* walk) {
    return job.walk == nullptr &&
           ((job.thin != 0 && has_axes(walk)) || (job.step_size != 0 && !walk->has_trial_limit));
  });
  const WalkDescriptor* first = job.walk != nullptr ? job.walk : serving.front();
  if (!has_axes(first)) return {nullptr, first};
  return {first, *std::ranges::find_if_not(serving, has_axes)};
}

Demand demand_of(const Job& job, const Plan& plan, const WalkDescriptor& walk) {
  const Problem problem = facets_of(plan.target.frame);
  const WalkCost cost = walk.cost(problem);
  Demand demand = job.certified.value_or(Demand());
  demand.bytes += cost.table_bytes;
  demand.oracle = problem.oracle;
  // With a thread for each chain, and its state in global memory, the GPU's kernel does not suit a sparse
  // body.
  if (job.certified || problem.dimension == 0 || problem.is_sparse()) return demand;
  const double samples = job.schedule ? (problem.dimension + 10) / (job.error * job.error)
                                      : static_cast<double>(job.rows) + warm_up_rows;
  demand.operations = samples * (plan.slack ? operations_per_sample(*plan.slack)
                                            : cost.step_operations * cost.steps_per_sample);
  return demand;
}

int sampling_chains(std::uint64_t rows, const Plan& plan, const WalkDescriptor& walk) {
  const auto share = [&](std::uint64_t rows_each) { return std::bit_floor(rows / rows_each); };
  // A block has two rows for each chain.
  const std::size_t fitting = row_bytes / (4 * sizeof(double) * std::max(plan.frame().variables(), 1));
  if (!plan.placement.on_gpu()) {
    // Each chain's warm-up costs as much as some 20 of its rows, so more chains must have idle lanes to fill.
    const std::uint64_t wanted = std::clamp<std::uint64_t>(
        share(64), share(16) < least_cpu_chains ? least_cpu_chains / 2 : least_cpu_chains, most_cpu_chains);
    return std::max(least_cpu_chains / 2, static_cast<int>(std::min(wanted, std::bit_floor(fitting / 4))));
  }
  const std::size_t filling =
      plan.placement.cards.front().filling_threads() / walk.cost(plan.problem()).threads_per_chain;
  // Chains come in whole thread blocks.
  return std::max(least_gpu_chains, static_cast<int>(std::min({share(2), filling, fitting / 128 * 128})));
}

int annealing_chains(double error, const Plan& plan, const WalkDescriptor& walk) {
  // About enough for one round of the schedule to reach the error.
  if (!plan.placement.on_gpu())
    return round_up(
        static_cast<int>(std::clamp<double>(0.3 / (error * error), least_cpu_chains, most_cpu_chains)), 32);
  // A stage is short, so the card is given only two warps for each scheduler, and at most 64 chains for each
  // multiprocessor.
  const int threads = std::max(walk.cost(plan.problem()).threads_per_chain, 4);
  return std::max(least_gpu_chains, 2 * plan.placement.cards.front().least_threads() / threads);
}

Ensemble chains_of(const Job& job, const Plan& plan, const WalkDescriptor* walk) {
  if (job.options.chains > 0 || job.certified) return {walk, job.options.chains};
  return {walk,
          job.schedule ? annealing_chains(job.error, plan, *walk) : sampling_chains(job.rows, plan, *walk)};
}

/// What the chains add on a CPU: the walk's tables, their points with two recorded draws, the points that
/// warm-up and the map back work on, and two blocks of rows.
double running_bytes(const Job& job, const Plan& plan) {
  constexpr double working_points = 256;
  const double chains = plan.chains.count;
  const double rows = std::min(static_cast<double>(job.rows), 4 * chains);
  return plan.walk().cost(plan.problem()).table_bytes + sizeof(double) * rows * plan.frame().variables() +
         sizeof(float) * (3 * chains + working_points) * plan.frame().dimension;
}

}  // namespace

Plan make_plan(const Job& job, ShapedTarget target, const Polytope& polytope, const Progress& progress) {
  Plan plan;
  plan.target = std::move(target);
  plan.uniform = is_uniform(job.options.target);
  for (const Variable& variable : polytope.variables) {
    plan.lower.push_back(variable.lower);
    plan.upper.push_back(variable.upper);
  }

  Frame& frame = plan.target.frame;
  const auto [with_axes, without] = choose_walks(job, facets_of(frame).body());
  const bool asked = job.walk != nullptr;
  if (frame.is_sparse()) {
    plan.slack = sparse_slack_frame(plan.target, progress);
  } else if (with_axes != nullptr && plan.uniform && frame.dimension > 0) {
    plan.slack = slack_frame(frame, progress);
  }
  if (plan.slack && !asked && job.schedule &&
      plan.slack->affordable_sweeps < cooling_margin * plan.slack->expected_sweeps)
    plan.slack.reset();
  if (frame.is_sparse() && !plan.slack) return plan;
  const WalkDescriptor& costed = asked ? *job.walk : frame.is_sparse() ? *with_axes : *without;
  plan.placement = choose_device(job.options.device, demand_of(job, plan, costed), progress);
  // On a GPU the billiard's state is in shared memory, which a sweep's is only in small bodies.
  if (plan.slack && !asked && plan.placement.on_gpu() && !plan.slack->is_box && !frame.is_sparse())
    plan.slack.reset();

  const WalkDescriptor* walk = plan.slack ? with_axes : asked ? job.walk : without;
  // A certificate is proved of the frame as it is.
  if (walk->coordinates == Coordinates::aligned && plan.uniform && !job.certified)
    frame = aligned_frame(std::move(frame), progress);
  plan.chains = chains_of(job, plan, walk);
  if (!plan.placement.on_gpu() && !job.certified && frame.dimension > 0)
    prepare::require_memory(running_bytes(job, plan), fmt::format("running {} chains in dimension {}",
                                                                  plan.chains.count, frame.dimension));
  if (has_axes(walk) && !frame.is_sparse()) plan.standby = chains_of(job, plan, without);
  if (plan.slack && !asked) plan.affordable_steps = plan.slack->affordable_sweeps * frame.dimension;
  plan.sweeps = plan.slack ? std::llround(plan.slack->expected_sweeps / 2) : 1 + frame.dimension / 4;
  return plan;
}

Plan make_plan(const Job& job, const Body& body, const Progress& progress) {
  const Target& target = job.options.target;
  const auto plan_for = [&](const Prepared& form) {
    const bool has_no_volume = job.schedule && form.status == Status::empty;
    return make_plan(job, has_no_volume ? ShapedTarget{} : shape_target(form, target, progress),
                     form.polytope, progress);
  };
  const Prepared& prepared = body.prepared();
  if (!prepared.frame.is_sparse()) return plan_for(prepared);

  const auto [with_axes, without] = choose_walks(job, facets_of(prepared.frame).body());
  if (with_axes != nullptr && suits_sparse(target) && !job.dense)
    if (Plan plan = plan_for(prepared); plan.slack) {
      const ProgressScope stage(progress, "measuring the map back");
      if (job.schedule)
        plan.target.frame.log_jacobian = prepare::ColumnSpace(plan.frame().basis_rows()).log_volume;
      return plan;
    }
  const std::string purpose =
      suits_sparse(target) ? fmt::format("the {} walk", name_of(without->id)) : "a full covariance";
  return plan_for(prepare::dense_form(body, purpose, progress));
}

Problem Plan::problem() const {
  Problem problem = problem_of(frame());
  problem.lower = lower;
  problem.upper = upper;
  return uniform ? problem : with_potential(problem, target);
}

void Plan::fall_back() {
  assert(standby.walk != nullptr);
  chains = std::exchange(standby, {});
  affordable_steps = infinity;
  slack.reset();
}

Problem facets_of(const Frame& frame) {
  Problem problem;
  problem.dimension = frame.dimension;
  problem.normals = frame.normals;
  problem.offsets = frame.offsets;
  problem.normal_pattern = &frame.normal_pattern;
  problem.oracle = frame.oracle.get();
  return problem;
}

Problem problem_of(const Frame& frame) {
  Problem problem = facets_of(frame);
  problem.basis = frame.basis;
  problem.basis_pattern = &frame.basis_pattern;
  problem.shift = frame.shift;
  return problem;
}

Problem with_potential(Problem problem, const ShapedTarget& target) {
  problem.precision = target.precision;
  problem.slope = target.slope;
  problem.coupling = target.coupling.values;
  problem.coupling_pattern = &target.coupling.pattern;
  return problem;
}

std::uint64_t choose_seed(const RunOptions& options) {
  if (options.seed) return *options.seed;
  // Short enough to survive any JSON reader.
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(0, std::uint64_t{1} << 48)(entropy);
}

}  // namespace inandout
