#include "host/sample/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/common/options.hpp"
#include "host/run/devices.hpp"
#include "host/run/memory_sink.hpp"
#include "host/run/rows.hpp"
#include "host/run/run_state.hpp"
#include "host/sample/row_stream.hpp"
#include "host/sample/warm_up.hpp"
#include "inandout/error.hpp"
#include "kernels/aligned_vector.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

constexpr std::int64_t max_rows = std::int64_t{1} << 50;
/// Up to here a window has so many points for each dimension that it finds a slow direction of any spread.
constexpr int most_dimensions_from_centre = 64;
/// Warm-up is then most of a run that is long enough to matter. The chains stand in for the number of rows,
/// which must not change the first ones.
constexpr int least_hurried_dimension = 500;
constexpr int most_hurried_chains = 32;

void require_range(const char* name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw InputError(fmt::format("{} is {}, but must be from {} to {}", name, value, least, most));
}

/// Takes each block from the batch itself, so it must be written before the next is mapped back.
class DeviceSink final : public Sink {
 public:
  DeviceSink(const Batch& batch, double* values) : batch_(batch), next_(values) {}
  void start(std::span<const std::string> /*names*/) override {}
  void write(std::span<const double> rows) override {
    batch_.copy_drawn(rows.size(), next_);
    next_ += rows.size();
  }
  void finish() override {}

 private:
  const Batch& batch_;
  double* next_;
};

/// The ESS that warm-up promises, where a chain takes this many draws to forget a row.
double promised_ess(std::int64_t rows, double mixing_draws) {
  return static_cast<double>(rows) / (2 * std::max(mixing_draws, 1.0));
}

/// Formats 2 and 3 have the walk, the thinning and the chains first.
Output output_in_old_format(Archive& state, int format, const Frame& frame, const Progress& progress) {
  const auto walk = state.next<Walk>();
  // In a box the order of a sweep makes no difference.
  if (format == 2 && walk == Walk::coordinate)
    if (const auto slack = slack_frame(frame, progress); !slack || !slack->is_box)
      throw InputError(
          "the checkpoint's rows came from the coordinate walk of version 0.1, whose law can be wrong; it is "
          "left as it is: move or delete it to start again");
  state.next<std::array<char, 28>>();  // the thinning, R-hat, step size and trial limit
  const auto mixing_draws = state.next<double>();
  state.next<std::string>();           // the kind of device
  state.next<std::array<char, 40>>();  // the fingerprint, stream, step parameters and stage
  state.next<std::vector<float>>();    // the points
  state.next<std::vector<double>>();   // their weights
  state.next<std::int64_t>();          // the goal
  Output output;
  state(output.rows, output.queries, output.exhausted);
  output.ess = promised_ess(output.rows, mixing_draws);
  return output;
}

class WarmChains {
 public:
  WarmChains(Body body, const SampleOptions& options, std::int64_t expected_rows, const WalkDescriptor* walk)
      : body_(std::move(body)), options_(options), progress_(options.control) {
    require_range("the number of rows", static_cast<double>(expected_rows), 0, max_rows);
    check_options(options);
    Job job(options, expected_rows);
    job.walk = walk;
    with_threads(options.control.threads, [&] { start(job); });
  }

  SampleReport draw(std::int64_t rows, Sink& sink, double min_ess, bool overlapped = true) {
    require_range("the number of rows", static_cast<double>(rows), 0, max_rows);
    require_range("the ESS", min_ess, 0, max_rows);
    // The first call shares its time limit with warm-up.
    if (std::exchange(has_drawn_, true)) progress_ = Progress(options_.control);
    SampleReport report = report_;
    with_threads(options_.control.threads, [&] {
      Stopwatch clock;
      sink.start(body_.polytope().names());
      if (batch_) {
        stream(rows, min_ess, overlapped ? options_.control.threads : 1, sink, report);
      } else {
        report.rows = std::max(rows, static_cast<std::int64_t>(std::ceil(min_ess)));
        report.ess = static_cast<double>(report.rows);
        repeat_point(frame(), report.rows, sink, progress_);
      }
      sink.finish();
      report.seconds.write = clock.seconds() - report.seconds.sample;
    });
    return report;
  }

  DeviceSamples draw_on_device(std::int64_t rows) {
    require_range("the number of rows", static_cast<double>(rows), 0, max_rows);
    const std::size_t values = static_cast<std::size_t>(rows) * frame().variables();
    DeviceSamples samples;
    samples.values = batch_ ? batch_->allocate(values) : nullptr;
    if (samples.values) {
      samples.gpu = plan_.placement.gpus.front();
      DeviceSink sink(*batch_, samples.values.get());
      samples.report = draw(rows, sink, 0, false);
    } else {
      const auto storage = std::make_shared<AlignedVector<double>>();
      MemorySink sink(*storage, rows);
      samples.report = draw(rows, sink, 0);
      samples.values = {storage, storage->data()};
    }
    return samples;
  }

 private:
  const Frame& frame() const { return plan_.target.frame; }

  void start(const Job& job) {
    Stopwatch clock;
    plan_ = make_plan(job, body_, progress_);
    report_.seconds.prepare = clock.lap();
    report_.dimension = frame().dimension;
    report_.seed = choose_seed(options_);
    report_.walk = plan_.walk().id;
    if (frame().dimension == 0) {
      report_.device = "cpu";
      report_.chains = 1;
      report_.thin = 1;
      return;
    }

    if (!resume(job)) {
      while (!warm_up_chains()) plan_ = fallen_back(std::move(plan_), job);
      state_.adopt(plan_);
    }
    plan_.slack.reset();
    report_.seconds.warmup = clock.lap();
  }

  Plan fallen_back(Plan plan, Job job) const {
    job.dense = true;
    if (plan.frame().is_sparse()) return make_plan(job, body_, progress_);
    plan.fall_back();
    return plan;
  }

  bool resume(const Job& job) {
    state_ = RunState(options_.checkpoints, [&](Archive& state, int format) {
      return output_in_old_format(state, format, frame(), progress_);
    });
    if (!state_.has_chains()) return false;
    saved_ = state_.adopt(plan_);
    // The first attempt's warm-up may have fallen back.
    for (std::optional<Plan> fallen;
         saved_ == nullptr && (fallen ? *fallen : plan_).affordable_steps < infinity;) {
      fallen = fallen_back(fallen.value_or(plan_), job);
      if (saved_ = state_.adopt(*fallen); saved_ != nullptr) plan_ = *fallen;
    }
    if (saved_ == nullptr) {
      state_.abandon_chains(progress_);
      inherited_ = state_.output();
      return false;
    }
    make_chains();
    transfer_chains(*saved_);
    return true;
  }

  /// New chains must not repeat the random numbers behind the rows that they inherit.
  std::uint64_t chain_seed() const {
    return report_.seed + static_cast<std::uint64_t>(inherited_.rows) * 0x9e3779b97f4a7c15;
  }

  /// False where the plan's walk was only being tried, and would be slower than its standby.
  bool warm_up_chains() {
    poll_ = [this](double /*share*/) { progress_.poll("warming up"); };
    const ProgressScope stage(progress_, "warming up");
    const std::vector<float> starts = starting_points();
    make_chains();
    batch_->place(starts);
    const auto step = static_cast<float>(options_.step_size);
    plan_.walk().tune(
        *batch_, frame().facets(),
        {plan_.walk().step_size == StepSize::variance ? std::sqrt(step) : step, options_.max_trials});
    batch_->set_purpose(Purpose::warm_up);
    WarmUp goal{
        .uniform = plan_.uniform && !frame().oracle, .suspects = {}, .max_steps = plan_.affordable_steps};
    goal.hurried = frame().dimension >= least_hurried_dimension && batch_->chains() <= most_hurried_chains;
    if (plan_.slack) goal.suspects = plan_.slack->suspects.view();
    const std::optional<Mixing> mixing = warm_up(*batch_, plan_.frame(), goal);
    if (mixing) freeze(*mixing);
    return mixing.has_value();
  }

  /// From the centre, a direction that sweeps hardly move would have no spread to show its slowness. So they
  /// start where a walk that has no axes has got to.
  std::vector<float> starting_points() const {
    const WalkDescriptor* scout = plan_.standby.walk;
    if (scout == nullptr || (plan_.slack && plan_.slack->is_box) ||
        frame().dimension <= most_dimensions_from_centre)
      return std::vector<float>(frame().dimension);
    const Problem facets = facets_of(frame());
    const auto scouts =
        make_batch(plan_.uniform ? facets : with_potential(facets, plan_.target),
                   {scout, superchains, {chain_seed(), 0, Purpose::pilot, 1}, poll_}, plan_.placement);
    scout->tune(*scouts, frame().facets(), {0, 0});
    const std::vector<float> starts = scouts->read(superchains);
    return plan_.slack ? mapped(plan_.slack->from_rounded, starts) : starts;
  }

  void make_chains() {
    const auto poll = [this](double share) { poll_(share); };
    batch_.reset();
    batch_ = make_batch(plan_.problem(),
                        {&plan_.walk(), plan_.chains.count, {chain_seed(), 0, Purpose::pilot}, poll},
                        plan_.placement);
    report_.walk = plan_.walk().id;
    report_.chains = batch_->chains();
    report_.device = batch_->device();
  }

  void freeze(const Mixing& mixing) {
    report_.thin = options_.thin > 0 ? options_.thin : static_cast<std::int64_t>(std::ceil(mixing.steps));
    mixing_draws_ = mixing.steps / static_cast<double>(report_.thin);
    report_.rhat = mixing.rhat;
    slow_directions_ = mixing.slow_directions;
    const auto [step, max_trials] = batch_->parameters();
    const StepSize kind = plan_.walk().step_size;
    report_.step_size = kind == StepSize::none ? 0 : kind == StepSize::variance ? step * step : step;
    report_.max_trials = max_trials;
    batch_->set_purpose(Purpose::draw);
  }

  void transfer_chains(Archive& archive) {
    archive(inherited_, report_.thin, report_.rhat, report_.step_size, report_.max_trials, mixing_draws_);
    batch_->transfer(archive);
  }

  void stream(std::int64_t rows, double min_ess, int writer_threads, Sink& sink, SampleReport& report) {
    const RowOrder order{std::max<std::int64_t>(rows - inherited_.rows, 0),
                         std::max(min_ess - inherited_.ess, 0.0),
                         mixing_draws_,
                         plan_.placement.on_gpu(),
                         writer_threads,
                         slow_directions_};
    RowStream stream(*batch_, body_.polytope(), frame(), order, sink, report);
    if (saved_ != nullptr) stream.transfer(*std::exchange(saved_, nullptr));
    state_.forget_chains();
    const auto output = [&](double ess) {
      return Output{inherited_.rows + report.rows, inherited_.ess + ess,
                    inherited_.queries + report.oracle_queries, inherited_.exhausted + report.exhausted};
    };
    ProgressScope stage(progress_, "sampling");
    poll_ = [&](double share) {
      stage.set_share(stream.share_done(share));
      progress_.poll("sampling", stream.share_done(share));
    };
    while (stream.next_block()) {
      if (!state_.is_due()) continue;
      stream.flush();
      state_.save(output(promised_ess(report.rows, mixing_draws_)), [&](Archive& archive) {
        transfer_chains(archive);
        stream.transfer(archive);
      });
    }
    output(report.ess).put_in(report);
    inherited_ = {};
  }

  Body body_;
  SampleOptions options_;
  Progress progress_;
  Plan plan_;                     ///< its slack frame is dropped after warm-up
  std::unique_ptr<Batch> batch_;  ///< null where the body is a point
  SampleReport report_;           ///< as it stands after warm-up
  double mixing_draws_ = 1;
  std::vector<double> slow_directions_;
  bool has_drawn_ = false;
  std::function<void(double)> poll_;

  RunState state_;
  Archive* saved_ = nullptr;  ///< what is left to load of the state
  Output inherited_;          ///< from chains that could not go on
};

}  // namespace

class Sampler::State : public WarmChains {
  using WarmChains::WarmChains;
};

Sampler::Sampler(const Body& body, const SampleOptions& options, std::int64_t expected_rows)
    : state_(std::make_unique<State>(body, options, expected_rows, descriptor_of(options.walk))) {}
Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

SampleReport Sampler::draw(std::int64_t rows, Sink& sink, double min_ess) {
  return state_->draw(rows, sink, min_ess);
}

DeviceSamples Sampler::draw_on_device(std::int64_t rows) { return state_->draw_on_device(rows); }

Samples sample(const Body& body, std::int64_t rows, const SampleOptions& options) {
  return sample(body, rows, options, descriptor_of(options.walk));
}

Samples sample(const Body& body, std::int64_t rows, const SampleOptions& options,
               const WalkDescriptor* walk) {
  WarmChains chains(body, options, rows, walk);
  Samples samples;
  MemorySink sink(samples.values, rows);
  samples.report = chains.draw(rows, sink, 0);
  return samples;
}

}  // namespace inandout
