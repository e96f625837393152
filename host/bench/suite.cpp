#include "host/bench/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/bench/joint_law.hpp"
#include "host/bench/walked_body.hpp"
#include "host/diagnostics/features.hpp"
#include "host/diagnostics/judge.hpp"
#include "host/run/devices.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

constexpr int draws = 12;
constexpr int max_checked_chains = 4096;
constexpr int max_traced_chains = 1024;

void count_work(const WalkCost& cost, bool on_gpu, BenchResult& result) {
  result.on_tensor_cores = on_gpu && cost.on_tensor_cores;
  result.operations_per_second =
      (result.on_tensor_cores ? 3 : 1) * (cost.products_per_query * result.queries_per_second +
                                          cost.products_per_step * result.steps_per_second);
  result.bytes_per_second = cost.bytes_per_query * result.queries_per_second;
}

/// A walk that diffuses needs this share of (d + 2)^2 steps between draws.
BenchCase diffusing(Walk walk, int dimension, int facets, double share) {
  return {walk, dimension, facets, false, share * (dimension + 2) * (dimension + 2)};
}

}  // namespace

std::string BenchCase::name() const {
  return fmt::format("{}{} d={} m={}", name_of(walk), in_slacks ? " in slacks" : "", dimension, facets);
}

std::vector<BenchCase> bench_cases() {
  using enum Walk;
  std::vector<BenchCase> cases;
  for (const int d : {10, 20, 50, 100, 300}) cases.push_back(diffusing(in_and_out, d, 2 * d, 0.2));
  for (const auto& [d, m] :
       {std::pair{10, 20}, {20, 40}, {100, 200}, {100, 101}, {582, 752}, {50, 5000}, {1000, 2000}})
    cases.push_back({billiard, d, m});
  for (const int d : {20, 100}) cases.push_back(diffusing(coordinate, d, 2 * d, 0.25));
  for (const auto& [d, m] : {std::pair{20, 21}, {100, 200}, {1000, 1100}})
    cases.push_back({coordinate, d, m, true, 2.0 * d});
  for (const int d : {20, 100}) cases.push_back(diffusing(hit_and_run, d, 2 * d, 0.25));
  for (const int d : {20, 100}) cases.push_back(diffusing(ball, d, 2 * d, 0.2));
  cases.push_back(diffusing(speedy, 10, 20, 0.2));
  return cases;
}

std::vector<BenchCase> volume_cases() {
  using enum Walk;
  return {{in_and_out, 10, 20}, {billiard, 10, 20},   {billiard, 100, 200},
          {billiard, 100, 101}, {billiard, 200, 400}, {coordinate, 100, 101, true}};
}

BenchResult run_case(const BenchCase& bench_case, const Placement& placement, std::uint64_t seed,
                     double seconds, const Progress& progress) {
  const KnownBody body(bench_case.dimension, bench_case.facets);
  const WalkedBody walked(body, bench_case.in_slacks);
  BenchResult result;
  const WalkDescriptor* walk = descriptor_of(bench_case.walk);
  const WalkCost cost = walk->cost(walked.problem());
  result.chains = placement.on_gpu() ? placement.cards.front().filling_threads() / cost.threads_per_chain
                                     : std::max(256, 32 * thread_count());
  const std::string name = bench_case.name();
  const auto batch =
      make_batch(walked.problem(),
                 {walk, result.chains, {seed}, [&](double /*share*/) { progress.poll(name); }}, placement);
  result.device = batch->device();
  const int checked = std::min(result.chains, max_checked_chains);
  const std::vector<float> starts = walked.to_walked(body.exact_points(checked, seed));
  batch->place(starts);
  batch->set_parameters(walk->standard_parameters(bench_case.dimension));

  // Reading the counters waits for the device.
  const auto time_steps = [&](double steps) {
    const Stopwatch clock;
    batch->advance(static_cast<std::int64_t>(steps));
    batch->counters();
    return clock.seconds();
  };
  double steps = 1;
  double taken = time_steps(steps);
  while (taken < seconds / 4 / draws) taken = time_steps(steps *= 2);

  const double affordable = seconds * steps / taken;
  const double spacing = std::ceil(bench_case.spacing);
  const int traced = std::min(result.chains, max_traced_chains);
  std::vector<float> trace;
  const bool mixes = spacing * draws <= 2 * affordable;
  for (int draw = 0; mixes && draw < draws; ++draw) {
    batch->advance(static_cast<std::int64_t>(spacing));
    std::ranges::copy(batch->read(traced), std::back_inserter(trace));
  }

  const Counters before = batch->counters();
  steps = std::ceil(affordable / 2);
  taken = time_steps(steps);
  result.steps_per_second = steps * result.chains / taken;
  result.queries_per_second = static_cast<double>((batch->counters() - before).queries) / taken;
  if (mixes) {
    const Trace points{traced, bench_case.dimension, walked.to_known(trace)};
    // The listed features add the gauge and |z|^2.
    const double share =
        std::min(least_ess_share(points),
                 judge_rows(Features(body.frame()).trace(points.values, traced), true).ess_share);
    result.ess_per_second = share * result.steps_per_second / spacing;
  }

  count_work(cost, placement.on_gpu(), result);

  const std::vector<float> ends = batch->read(checked);
  const std::size_t unmoved = std::transform_reduce(ends.begin(), ends.end(), starts.begin(), std::size_t{0},
                                                    std::plus(), std::equal_to());
  const Trace known{checked, bench_case.dimension, walked.to_known(ends)};
  result.law_score = body.law_score(known.values);
  result.correct =
      result.law_score < max_law_score && unmoved < ends.size() / 4 &&
      joint_law_score(known, body.exact_points(4096 + 4 * bench_case.dimension, seed + 1)) < max_joint_score;
  return result;
}

std::pair<VolumeEstimate, bool> run_volume_case(const BenchCase& bench_case, VolumeOptions options) {
  const KnownBody body(bench_case.dimension, bench_case.facets);
  options.walk = bench_case.walk;
  options.error = bench_case.dimension < 50 ? 0.005 : 0.05;
  const VolumeEstimate estimate = volume(Body(body.polytope(), options.control), options);
  return {estimate, std::abs(estimate.log_volume - body.log_volume()) < 4.5 * estimate.standard_error};
}

}  // namespace inandout
