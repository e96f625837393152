#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/certify/certifiable.hpp"
#include "host/certify/chains.hpp"
#include "host/certify/describe.hpp"
#include "host/certify/evidence.hpp"
#include "host/certify/gpus.hpp"
#include "host/certify/machine.hpp"
#include "host/certify/radii.hpp"
#include "host/plan/setup.hpp"
#include "host/sample/feasibility.hpp"
#include "host/sample/memory_sink.hpp"
#include "inandout/error.hpp"
#include "kernels/cpu/host_oracle.hpp"
#include "kernels/cpu/kernels.hpp"

namespace inandout {
namespace {

using namespace certify;

/// A row's number is its chain's in the generator.
constexpr std::int64_t most_rows = std::numeric_limits<int>::max();

Machine machine_of(const Placement& placement) {
  std::vector<Card> cards(placement.gpus.size());
  std::ranges::transform(placement.gpus, cards.begin(), card_of);
  return placement.on_gpu() ? gpu_machine(cards) : cpu_machine(thread_count());
}

/// The choice of device must not depend on the threads that were asked for, as the rows would then.
Machine whole_cpu() {
  Machine machine;
  with_threads(0, [&] { machine = cpu_machine(thread_count()); });
  return machine;
}

void check_job(const Body& body, const CertifyOptions& options) {
  check_guarantee(options);
  if (!std::holds_alternative<Uniform>(options.target))
    throw InputError("only the uniform target can be certified");
  if (options.walk != Walk::automatic && options.walk != Walk::in_and_out)
    throw InputError(fmt::format("the {} walk has no certificate: use in-and-out", name_of(options.walk)));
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
    report.walk = Walk::in_and_out;
    report.device = plan_.device;
    report.seed = seed_;
    report.chains = static_cast<int>(std::max<std::int64_t>(rows, 1));
    report.dimension = frame_->dimension;
    report.step_size = plan_.certificate.step_size;
    report.ess = static_cast<double>(rows);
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

  double operations_per_trial() const {
    const int d = frame_->dimension;
    return operations_per_step(Walk::in_and_out, d, frame_->oracle ? oracle_facets(d) : frame_->facets());
  }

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
    // A few chains leave a GPU idle, and one of its threads is far slower than a lane of a CPU.
    return {.operations = rows < 1024 ? 0 : 3 * operations_per_row_ * static_cast<double>(rows),
            .frame = frame_,
            // A block of chains on the largest of cards, each with four vectors and its progress.
            .chain_bytes = 2.0 * h100.double_lanes() * sizeof(double) * (4 * frame_->dimension + 16),
            .gpu_seconds =
                [this, rows](const Card& card) {
                  return gpu_machine({&card, 1}).seconds_for(rows, operations_per_row_);
                },
            .cpu_seconds = whole_cpu().seconds_for(rows, operations_per_row_)};
  }

  void place(const Extent& extent, std::int64_t rows, const Progress& progress) {
    extent_ = extent;
    plan_.certificate = make_plan(extent, options_);
    operations_per_row_ = typical_queries(plan_.certificate) * operations_per_trial();
    placement_ = choose_device(options_.device, demand_of(rows), progress);
    machine_ = machine_of(placement_);
    plan_.device = placement_.on_gpu() ? gpu_name(placement_.gpus.front())
                                       : fmt::format("cpu ({})", cpu::kernels().instruction_set);
    if (placement_.gpus.size() > 1) plan_.device += fmt::format(", first of {} GPUs", placement_.gpus.size());
  }

  void make_plan_for(std::int64_t rows) {
    frame_ = &body_.prepared().frame;
    Extent extent{frame_->dimension};
    if (frame_->oracle) {
      const ProvedFrame& proved = oracle_of(*frame_).proved();
      frame_ = &proved.frame;
      extent = proved.extent;
    } else if (frame_->dimension > 0) {
      // Proving the radius of a large body takes long, so a hopeless one is refused first.
      if (frame_->dimension > 200) {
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

  std::unique_ptr<CertifiedWalker> make_walker() const {
    const auto make = [this] {
      if (frame_->oracle) return oracle_of(*frame_).make_certified_walker(placement_.on_gpu());
      const std::vector<double> rows = gauge_rows(facets_of(*frame_));
      return placement_.on_gpu() ? make_cuda_certified_walker(rows, frame_->dimension)
                                 : make_cpu_certified_walker(rows);
    };
    return placement_.on_gpu() ? make_on_gpus(placement_.gpus, make) : make();
  }

  /// Rounding must not carry a variable past its own bounds.
  std::vector<double> to_rows(std::span<const double> points) const {
    std::vector<double> rows = cpu::PointMap(frame_->shift, frame_->basis)(points);
    const std::vector<Variable>& variables = body_.polytope().variables;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Variable& variable = variables[i % variables.size()];
      rows[i] = std::min(std::max(rows[i], variable.lower), variable.upper);
    }
    check_feasible(body_.polytope(), *frame_, rows);
    return rows;
  }

  ChainJob next_job(std::int64_t rows_left) const {
    ChainJob job = machine_.job_for(rows_left, operations_per_trial());
    job.seed = seed_;
    job.first_row = next_row_;
    return job;
  }

  /// The plan is repeatable, so a resumed run makes it again.
  void transfer(Archive& archive, CertifiedReport& report, Chains& chains) {
    transfer_device_kind(archive, plan_.device);
    archive(next_row_, report.rows, report.oracle_queries, report.exhausted);
    chains.transfer(archive);
  }

  /// One block can take hours, so checkpoints fall between its rounds.
  std::vector<double> draw_block(CertifiedWalker& walker, std::int64_t rows, CertifiedReport& report) {
    Chains chains(walker, plan_.certificate, next_job(rows - report.rows));
    Checkpoints* const checkpoints = options_.checkpoints;
    if (std::string state = checkpoints != nullptr && report.rows == 0 ? checkpoints->restored() : "";
        !state.empty()) {
      Archive saved(std::move(state));
      transfer(saved, report, chains);
    }
    while (!chains.done()) {
      progress_.poll("sampling",
                     (static_cast<double>(report.rows) + chains.rows_done()) / static_cast<double>(rows));
      chains.run_round();
      if (checkpoints == nullptr || !checkpoints->due()) continue;
      Archive archive;
      transfer(archive, report, chains);
      checkpoints->save(archive.bytes());
    }
    report.oracle_queries += chains.ends().queries;
    report.exhausted += chains.ends().failures;
    if (frame_->oracle) oracle_of(*frame_).require_convex(chains.ends().points);
    evidence_.add(chains.ends().points, frame_->dimension, chains.ends().failures);
    evidence_.require_plausible(plan_.certificate, extent_);
    return to_rows(chains.ends().points);
  }

  std::vector<double> repeat_point(std::int64_t rows, const CertifiedReport& report) const {
    progress_.poll("sampling", static_cast<double>(report.rows) / static_cast<double>(rows));
    std::vector<double> block;
    for (int left = next_job(rows - report.rows).rows; left > 0; --left)
      block.insert(block.end(), frame_->shift.begin(), frame_->shift.end());
    return block;
  }

  void stream(std::int64_t rows, Sink& sink, CertifiedReport& report) {
    Stopwatch clock;
    sink.start(body_.polytope().names());
    const auto walker = frame_->dimension > 0 ? make_walker() : nullptr;
    while (report.rows < rows) {
      const std::vector<double> block =
          walker ? draw_block(*walker, rows, report) : repeat_point(rows, report);
      report.seconds.sample += clock.lap();
      const std::int64_t count = std::ssize(block) / frame_->variables();
      next_row_ += count;
      report.rows += count;
      sink.write(block);
      report.seconds.write += clock.lap();
    }
    sink.finish();
    report.seconds.write += clock.lap();
  }

  Body body_;
  CertifyOptions options_;
  Progress progress_;
  std::uint64_t seed_;
  const Frame* frame_ = nullptr;  ///< owned by the body
  Extent extent_;
  CertifiedPlan plan_;
  Evidence evidence_;
  Placement placement_;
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
