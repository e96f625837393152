#include "host/bench/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/bench/joint_law.hpp"
#include "host/bench/walked_body.hpp"
#include "host/sample/features.hpp"
#include "host/sample/judge.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout {
namespace {

constexpr int draws = 12;
constexpr int max_checked_chains = 4096;
constexpr int max_traced_chains = 1024;

void count_work(const BenchCase& bench_case, bool on_gpu, BenchResult& result) {
  const double d = bench_case.dimension;
  const double m = bench_case.facets;
  const double queries = result.queries_per_second;
  switch (family_of(bench_case.walk)) {
    case Family::trial:
      // Split into halves, one product becomes three.
      result.on_tensor_cores = on_gpu && d > 32;
      result.operations_per_second = (result.on_tensor_cores ? 6 : 2) * m * d * queries;
      break;
    case Family::trajectory:
      result.operations_per_second =
          7 * m * queries +
          2 * d * (2 * m * result.steps_per_second + std::min(queries, m * result.steps_per_second));
      result.bytes_per_second = sizeof(float) * m * queries;
      break;
    case Family::chord:
      // An edge of a product of simplices meets two facets.
      const double met = bench_case.on_edges ? 2 : m;
      result.operations_per_second = 6 * met * queries;
      result.bytes_per_second = 2 * sizeof(float) * met * queries;
  }
}

}  // namespace

std::string BenchCase::name() const {
  return fmt::format("{}{} d={} m={}", name_of(walk), on_edges ? " on edges" : "", dimension, facets);
}

std::vector<BenchCase> bench_cases() {
  using enum Walk;
  return {{in_and_out, 10, 20},
          {in_and_out, 20, 40},
          {in_and_out, 50, 100},
          {in_and_out, 100, 200},
          {in_and_out, 300, 600},
          {billiard, 10, 20},
          {billiard, 20, 40},
          {billiard, 100, 200},
          {billiard, 100, 101},
          {billiard, 582, 752},
          {billiard, 50, 5000},
          {billiard, 1000, 2000},
          {coordinate, 20, 40},
          {coordinate, 100, 200},
          {coordinate, 20, 21, true},
          {coordinate, 100, 200, true},
          {coordinate, 1000, 1100, true},
          {hit_and_run, 20, 40},
          {hit_and_run, 100, 200},
          {ball, 20, 40},
          {ball, 100, 200},
          {speedy, 10, 20}};
}

std::vector<BenchCase> volume_cases() {
  using enum Walk;
  return {{in_and_out, 10, 20}, {billiard, 10, 20},   {billiard, 100, 200},
          {billiard, 100, 101}, {billiard, 200, 400}, {coordinate, 100, 101, true}};
}

StepParameters standard_parameters(Walk walk, int dimension) {
  const auto d = static_cast<float>(dimension);
  switch (walk) {
    case Walk::in_and_out:
      return {3 / (d + 2), 2};
    case Walk::ball:
      return {4 / std::sqrt(d + 4), 1};
    case Walk::speedy:
      return {1 / std::sqrt(d + 4), 256};
    default:
      return {2, 1};
  }
}

double standard_spacing(const BenchCase& bench_case) {
  const double d = bench_case.dimension;
  if (bench_case.walk == Walk::billiard) return 1;
  if (bench_case.on_edges) return 2 * d;
  return (d + 2) * (d + 2) * (family_of(bench_case.walk) == Family::chord ? 0.25 : 0.2);
}

BenchResult run_case(const BenchCase& bench_case, const Placement& placement, std::uint64_t seed,
                     double seconds, const Progress& progress) {
  const KnownBody body(bench_case.dimension, bench_case.facets);
  const WalkedBody walked(body, bench_case.on_edges);
  BenchResult result;
  result.chains = placement.on_gpu() ? choose_chains(placement, bench_case.walk, body.frame(), 1 << 30)
                                     : std::max(256, 32 * thread_count());
  const std::string name = bench_case.name();
  const auto batch = make_batch(
      walked.problem(),
      {bench_case.walk, result.chains, {seed}, [&](double /*share*/) { progress.poll(name); }}, placement);
  result.device = batch->device();
  const int checked = std::min(result.chains, max_checked_chains);
  const std::vector<float> starts = walked.to_walked(body.exact_points(checked, seed));
  batch->place(starts);
  batch->set_parameters(standard_parameters(bench_case.walk, bench_case.dimension));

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
  const double spacing = std::ceil(standard_spacing(bench_case));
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

  count_work(bench_case, placement.on_gpu(), result);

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
