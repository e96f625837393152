#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/certify/certifiable.hpp"
#include "host/certify/chains.hpp"
#include "host/certify/evidence.hpp"
#include "host/certify/machine.hpp"
#include "host/certify/radii.hpp"
#include "host/prepare/preparation.hpp"
#include "host/run/devices.hpp"
#include "host/run/memory_sink.hpp"
#include "host/run/rows.hpp"
#include "host/run/run_state.hpp"
#include "host/targets/target.hpp"
#include "inandout/error.hpp"
#include "kernels/parallel.hpp"
#include "kernels/point_map.hpp"

namespace inandout {
namespace {

using namespace certify;

/// A row's number is its chain's in the generator.
constexpr std::int64_t most_rows = std::numeric_limits<int>::max();

constexpr int most_dimensions_proved_at_once = 200;
/// A few chains leave a GPU idle, and one of its threads is far slower than a lane of a CPU.
constexpr std::int64_t least_rows_for_gpu = 1024;

/// Formats 2 and 3 have the kind of device and the next row's number first.
Output output_in_old_format(Archive& state, int /*format*/) {
  state.next<std::string>();
  state.next<std::int64_t>();
  Output output;
  state(output.rows, output.queries, output.exhausted);
  return output;
}

/// The choice of device must not depend on the threads that were asked for, as the rows would then.
Machine whole_cpu() { return cpu_machine(threads_given(0)); }

void check_job(const Body& body, const CertifyOptions& options) {
  check_guarantee(options);
  if (!is_uniform(options.target)) throw InputError("only the uniform target can be certified");
  if (options.chains != 0)
    throw InputError("each certified row has a chain of its own, so chains cannot be set");
  if (body.status() == Status::empty || body.status() == Status::unbounded)
    throw InputError(fmt::format("the body is {}, so it has no uniform law: {}", name_of(body.status()),
                                 body.diagnosis()));
}

std::vector<std::string> assumptions_of(const Body& body, const Certificate& plan) {
  std::vector<std::string> assumptions{
      "double-precision arithmetic stands in for exact arithmetic",
      "Philox4x32-10 and Box-Muller on 64-bit words stand in for independent Gaussians",
      "the bounds of docs/certificate.md hold; they have not been refereed"};
  if (body.prepared().frame.oracle)
    assumptions.emplace_back("the oracle's set is convex, and its radii are as stated");
  if (plan.truncated_share > 0)
    assumptions.push_back(fmt::format("up to {:.2g} of the body is never sampled, which epsilon allows for",
                                      plan.truncated_share));
  if (!body.caveat().empty()) assumptions.push_back(body.caveat());
  return assumptions;
}

}  // namespace

class CertifiedSampler::State {
 public:
  State(Body body, const CertifyOptions& options, std::int64_t expected_rows)
      : body_(std::move(body)), options_(options), progress_(options.control), seed_(choose_seed(options)) {
    check_job(body_, options);
    check_rows(expected_rows);
    const Stopwatch clock;
    with_threads(options.control.threads, [&] { make_plan_for(expected_rows); });
    planning_seconds_ = clock.seconds();
  }

  const CertifiedPlan& plan() const { return plan_; }

  CertifiedReport draw(std::int64_t rows, Sink& sink) {
    check_rows(rows);
    refuse_if_too_long(seconds_for(rows), "the plan");
    // The first call shares its time limit with planning.
    if (std::exchange(has_drawn_, true)) progress_ = Progress(options_.control);
    CertifiedReport report;
    report.certificate = plan_.certificate;
    report.walk = run_.walk().id;
    report.device = plan_.device;
    report.seed = seed_;
    report.chains = static_cast<int>(std::max<std::int64_t>(rows, 1));
    report.dimension = frame_->dimension;
    report.step_size = plan_.certificate.step_size;
    report.seconds.prepare = planning_seconds_;
    with_threads(options_.control.threads, [&] { stream(rows, sink, report); });
    return report;
  }

 private:
  void check_rows(std::int64_t rows) const {
    if (rows < 0 || rows > most_rows - next_row_)
      throw InputError(
          fmt::format("the number of rows is {}, but must be from 0 to {}", rows, most_rows - next_row_));
  }

  double operations_per_trial() const { return walks::in_and_out.cost(facets_of(*frame_)).step_operations; }

  double seconds_for(std::int64_t rows) const { return machine_.seconds_for(rows, operations_per_row_); }

  bool is_too_long(double seconds) const {
    const double limit = options_.control.max_seconds;
    return seconds > (limit < infinity ? std::max(limit, day) : day);
  }

  void refuse_if_too_long(double seconds, std::string_view what) const {
    if (is_too_long(seconds))
      throw InputError(
          fmt::format("{} would take about {} on {}: sample without a certificate, or raise the time limit "
                      "(--max-seconds) above {:.2g}",
                      what, describe_time(seconds), plan_.device, seconds));
  }

  Demand demand_of(std::int64_t rows) const {
    return {.operations = rows < least_rows_for_gpu ? 0 : 3 * operations_per_row_ * static_cast<double>(rows),
            // A block of chains on the largest of cards, each with four vectors and its progress.
            .bytes = 2.0 * h100.double_lanes() * sizeof(double) * (4 * frame_->dimension + 16),
            .gpu_seconds =
                [this, rows](const Card& card) {
                  return gpu_machine({&card, 1}).seconds_for(rows, operations_per_row_);
                },
            .cpu_seconds = whole_cpu().seconds_for(rows, operations_per_row_)};
  }

  void place(const Extent& extent, std::int64_t rows, const Progress& progress) {
    extent_ = extent;
    plan_.certificate = make_certificate(extent, options_);
    operations_per_row_ = typical_queries(plan_.certificate) * operations_per_trial();
    run_ = make_plan(Job(options_, demand_of(rows)), {*frame_, {}, {}}, body_.polytope(), progress);
    machine_ = run_.placement.on_gpu() ? gpu_machine(run_.placement.cards) : cpu_machine(thread_count());
    plan_.device = run_.placement.name();
  }

  void make_plan_for(std::int64_t rows) {
    frame_ = &prepare::dense_form(body_, "a certificate", progress_).frame;
    Extent extent{frame_->dimension};
    if (frame_->oracle) {
      const ProvedFrame& proved = oracle_of(*frame_).proved();
      frame_ = &proved.frame;
      extent = proved.extent;
    } else if (frame_->dimension > 0) {
      // Proving the radius of a large body takes long, so a job that is hopeless or ill-posed is refused
      // first.
      if (frame_->dimension > most_dimensions_proved_at_once) {
        place(extent, rows, Progress());
        const double seconds = seconds_for(std::max<std::int64_t>(rows, 1));
        // Only the choice that stands is explained.
        if (is_too_long(seconds)) place(extent, rows, progress_);
        refuse_if_too_long(seconds, "even a perfectly round body of this size");
      }
      extent = prove_extent(*frame_, progress_);
    }
    place(extent, rows, progress_);
    plan_.certificate.assumptions = assumptions_of(body_, plan_.certificate);
    plan_.rows = rows;
    plan_.estimated_seconds = seconds_for(rows);
  }

  ChainJob next_job(std::int64_t rows_left) const {
    ChainJob job = machine_.job_for(rows_left, operations_per_trial());
    job.seed = seed_;
    job.first_row = next_row_;
    return job;
  }

  /// One block can take hours, so checkpoints fall between its rounds.
  void run_to_end(Chains& chains, std::int64_t rows, const Output& output, const RunState& state) const {
    while (!chains.done()) {
      progress_.poll("sampling",
                     (static_cast<double>(output.rows) + chains.rows_done()) / static_cast<double>(rows));
      chains.run_round();
      if (state.is_due()) state.save(output, [&](Archive& archive) { chains.transfer(archive); });
    }
  }

  Output draw_blocks(std::int64_t rows, Sink& sink, Seconds& seconds) {
    Stopwatch clock;
    const Problem problem = run_.problem();
    const auto walker = make_certified_walker(problem, run_.placement);
    const PointMap to_rows(problem.shift, problem.basis_rows(), problem.lower, problem.upper);
    // Every row has a chain of its own, so new chains simply begin at the first row that is missing.
    RunState state(options_.checkpoints, output_in_old_format);
    Archive* saved = state.adopt(run_, Archive::of(phase_rules(plan_.certificate)));
    if (saved == nullptr) state.abandon_chains(progress_);
    Output output = state.output();
    next_row_ += output.rows;
    while (output.rows < rows) {
      Chains chains(*walker, plan_.certificate, next_job(rows - output.rows));
      if (saved != nullptr) chains.transfer(*std::exchange(saved, nullptr));
      run_to_end(chains, rows, output, state);
      const Ends& ends = chains.ends();
      if (frame_->oracle) oracle_of(*frame_).require_convex(ends.points);
      evidence_.add(ends.points, frame_->dimension, ends.failures);
      evidence_.require_plausible(plan_.certificate, extent_);
      const std::vector<double> block = to_rows(ends.points);
      check_feasible(body_.polytope(), *frame_, block);
      const std::int64_t count = std::ssize(block) / frame_->variables();
      next_row_ += count;
      output = {output.rows + count, 0, output.queries + ends.queries, output.exhausted + ends.failures};
      seconds.sample += clock.lap();
      sink.write(block);
      clock.lap();
    }
    return output;
  }

  void stream(std::int64_t rows, Sink& sink, CertifiedReport& report) {
    const Stopwatch clock;
    sink.start(body_.polytope().names());
    Output output{rows};
    if (frame_->dimension > 0) {
      output = draw_blocks(rows, sink, report.seconds);
    } else {
      repeat_point(*frame_, rows, sink, progress_);
    }
    sink.finish();
    // Independent rows are their own ESS.
    output.ess = static_cast<double>(rows);
    output.put_in(report);
    report.seconds.write = clock.seconds() - report.seconds.sample;
  }

  Body body_;
  CertifyOptions options_;
  Progress progress_;
  std::uint64_t seed_;
  const Frame* frame_ = nullptr;  ///< owned by the body
  Extent extent_;
  CertifiedPlan plan_;
  Evidence evidence_;
  Plan run_;
  Machine machine_;
  double operations_per_row_ = 0;
  double planning_seconds_ = 0;
  std::int64_t next_row_ = 0;
  bool has_drawn_ = false;
};

CertifiedSampler::CertifiedSampler(const Body& body, const CertifyOptions& options,
                                   std::int64_t expected_rows)
    : state_(std::make_unique<State>(body, options, expected_rows)) {}
CertifiedSampler::CertifiedSampler(CertifiedSampler&&) noexcept = default;
CertifiedSampler& CertifiedSampler::operator=(CertifiedSampler&&) noexcept = default;
CertifiedSampler::~CertifiedSampler() = default;

const CertifiedPlan& CertifiedSampler::plan() const { return state_->plan(); }

CertifiedReport CertifiedSampler::draw(std::int64_t rows, Sink& sink) { return state_->draw(rows, sink); }

CertifiedSamples sample_certified(const Body& body, std::int64_t rows, const CertifyOptions& options) {
  CertifiedSampler sampler(body, options, rows);
  CertifiedSamples samples;
  MemorySink sink(samples.values, rows);
  samples.report = sampler.draw(rows, sink);
  return samples;
}

}  // namespace inandout
