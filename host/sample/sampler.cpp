#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/common/progress.hpp"
#include "host/plan/aligned_frame.hpp"
#include "host/plan/setup.hpp"
#include "host/plan/slack_frame.hpp"
#include "host/sample/memory_sink.hpp"
#include "host/sample/row_stream.hpp"
#include "host/sample/tuning.hpp"
#include "host/sample/warm_up.hpp"
#include "inandout/error.hpp"
#include "inandout/sample.hpp"
#include "kernels/aligned_vector.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout {
namespace {

constexpr std::int64_t max_rows = std::int64_t{1} << 50;
constexpr int max_chains = 1 << 24;
/// About as much work as warm-up, in rows.
constexpr double warm_up_rows = 3000;
/// Up to here a window has so many points for each dimension that it finds a slow direction of any spread.
constexpr int most_dimensions_from_centre = 64;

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

}  // namespace

class Sampler::State {
 public:
  State(Body body, const SampleOptions& options, std::int64_t expected_rows)
      : body_(std::move(body)), options_(options), progress_(options.control) {
    require_range("the number of rows", static_cast<double>(expected_rows), 0, max_rows);
    require_range("the number of chains", options.chains, 0, max_chains);
    require_range("the thinning", static_cast<double>(options.thin), 0, 1e15);
    with_threads(options.control.threads, [&] { start(expected_rows); });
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
        stream({rows, min_ess, mixing_draws_, placement_.on_gpu(), overlapped ? options_.control.threads : 1,
                slow_directions_},
               sink, report);
      } else {
        repeat_point(std::max(rows, static_cast<std::int64_t>(std::ceil(min_ess))), sink, report);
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
      samples.gpu = placement_.gpus.front();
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
  const Frame& frame() const { return target_.frame; }

  void start(std::int64_t expected_rows) {
    Stopwatch clock;
    open_checkpoint();
    std::optional<prepare::WholeFactorisations> as_in_format_2;
    if (began_in_format_2_) as_in_format_2.emplace();
    target_ = shape_target(body_.prepared(), options_.target, progress_);
    report_.seconds.prepare = clock.lap();
    report_.dimension = frame().dimension;
    report_.seed = choose_seed(options_);
    report_.walk = choose_walk(options_, frame());
    // A step size or trial limit would mean nothing to a walk that the user did not choose.
    if (options_.walk == Walk::automatic && (options_.step_size != 0 || options_.max_trials != 0))
      report_.walk = Walk::in_and_out;
    check_step_options(report_.walk, options_);
    if (is_uniform() && family_of(report_.walk) == Family::trial)
      target_.frame = aligned_frame(std::move(target_.frame), progress_);
    choose_edges_and_device(expected_rows);
    report_.seconds.prepare += clock.lap();
    if (frame().dimension == 0) {
      report_.device = "cpu";
      report_.chains = 1;
      report_.thin = 1;
      return;
    }

    if (saved_.loading()) {
      saved_(report_.walk);
      refuse_fixed_sweeps();
      make_chains(expected_rows);
      transfer_chains(saved_);
    } else if (!warm_up_chains(expected_rows)) {
      report_.walk = Walk::billiard;
      warm_up_chains(expected_rows);
    }
    edges_.reset();
    report_.seconds.warmup = clock.lap();
  }

  void open_checkpoint() {
    std::string state = options_.checkpoints != nullptr ? options_.checkpoints->restored() : "";
    if (state.empty()) return;
    saved_ = Archive(std::move(state));
    began_in_format_2_ = saved_.transfer_format();
  }

  bool is_uniform() const { return std::holds_alternative<Uniform>(options_.target); }

  void choose_edges_and_device(std::int64_t expected_rows) {
    // A given thinning must not mean trajectories on one body and single coordinates on the next.
    const bool chosen_here =
        options_.walk == Walk::automatic && report_.walk == Walk::billiard && options_.thin == 0;
    if (frame().dimension > 0 && is_uniform() && (chosen_here || report_.walk == Walk::coordinate))
      edges_ = slack_frame(frame(), progress_);
    const double operations =
        edges_ ? operations_per_sample(*edges_) : operations_per_sample(report_.walk, frame());
    placement_ = choose_device(options_.device,
                               {(static_cast<double>(expected_rows) + warm_up_rows) * operations, &frame()},
                               progress_);
    // On a GPU the billiard's state is in shared memory, which a sweep's is only in small bodies.
    if (edges_ && (!placement_.on_gpu() || edges_->is_box)) report_.walk = Walk::coordinate;
  }

  bool on_edges() const { return edges_ && report_.walk == Walk::coordinate; }
  bool is_box() const { return edges_ && edges_->is_box; }
  const Frame& walk_frame() const { return on_edges() ? edges_->frame : frame(); }

  /// False where the coordinate walk was only being tried, and would be slower than the billiard.
  bool warm_up_chains(std::int64_t expected_rows) {
    poll_ = [this](double /*share*/) { progress_.poll("warming up"); };
    const ProgressScope stage(progress_, "warming up");
    const std::vector<float> starts = starting_points();
    make_chains(expected_rows);
    batch_->place(starts);
    tune(*batch_, frame().facets(), options_);
    batch_->set_purpose(Purpose::warm_up);
    WarmUp plan;
    plan.uniform = is_uniform() && !frame().oracle;
    if (on_edges()) plan.suspects = edges_->suspects;
    if (on_edges() && options_.walk == Walk::automatic)
      plan.max_steps = edges_->affordable_sweeps * frame().dimension;
    const std::optional<Mixing> mixing = warm_up(*batch_, walk_frame(), plan);
    if (mixing) freeze(*mixing);
    return mixing.has_value();
  }

  /// From the centre, a direction that sweeps hardly move would have no spread to show its slowness. So they
  /// start where the billiard, which has no axes, has got to.
  std::vector<float> starting_points() const {
    if (report_.walk != Walk::coordinate || is_box() || frame().dimension <= most_dimensions_from_centre)
      return std::vector<float>(frame().dimension);
    const auto trajectories =
        make_batch(facets_of(frame()),
                   {Walk::billiard, superchains, {report_.seed, 0, Purpose::pilot, 1}, poll_}, placement_);
    tune(*trajectories, frame().facets(), {});
    const std::vector<float> starts = trajectories->read(superchains);
    return on_edges() ? mapped(edges_->from_rounded, starts) : starts;
  }

  int default_chains(std::int64_t expected_rows) const {
    const int chains = choose_chains(placement_, report_.walk, frame(), expected_rows);
    // The chains in a checkpoint of format 2 had no such limit.
    const bool limited = placement_.on_gpu() && !began_in_format_2_;
    return limited ? std::min(chains, most_gpu_chains(frame().variables())) : chains;
  }

  void make_chains(std::int64_t expected_rows) {
    std::vector<double> lower;
    std::vector<double> upper;
    for (const Variable& variable : body_.polytope().variables) {
      lower.push_back(variable.lower);
      upper.push_back(variable.upper);
    }
    Problem problem = facets_of(walk_frame());
    problem.basis = walk_frame().basis;
    problem.shift = frame().shift;
    problem.lower = lower;
    problem.upper = upper;
    if (!is_uniform()) {
      problem.precision = target_.precision;
      problem.slope = target_.slope;
    }
    report_.chains = options_.chains > 0 ? options_.chains : default_chains(expected_rows);
    const auto poll = [this](double share) { poll_(share); };
    batch_.reset();
    batch_ = make_batch(problem, {report_.walk, report_.chains, {report_.seed, 0, Purpose::pilot}, poll},
                        placement_);
    report_.device = batch_->device();
  }

  void freeze(const Mixing& mixing) {
    report_.thin = options_.thin > 0 ? options_.thin : static_cast<std::int64_t>(std::ceil(mixing.steps));
    mixing_draws_ = mixing.steps / static_cast<double>(report_.thin);
    report_.rhat = mixing.rhat;
    slow_directions_ = mixing.slow_directions;
    report_.step_size = step_size_of(report_.walk, batch_->parameters());
    report_.max_trials = batch_->parameters().max_trials;
    batch_->set_purpose(Purpose::draw);
  }

  /// In a box the order of a sweep makes no difference.
  void refuse_fixed_sweeps() const {
    if (saved_.format() == 2 && report_.walk == Walk::coordinate && !is_box())
      throw InputError(
          "the checkpoint's rows came from the coordinate walk of version 0.1, whose law can be wrong; it is "
          "left as it is: move or delete it to start again");
  }

  void transfer_chains(Archive& archive) {
    archive(report_.thin, report_.rhat, report_.step_size, report_.max_trials, mixing_draws_);
    batch_->transfer(archive);
  }

  void stream(const RowOrder& order, Sink& sink, SampleReport& report) {
    RowStream rows(*batch_, body_.polytope(), frame(), order, sink, report);
    if (Archive saved = std::exchange(saved_, {}); saved.loading()) rows.transfer(saved);
    ProgressScope stage(progress_, "sampling");
    poll_ = [&](double share) {
      stage.set_share(rows.share_done(share));
      progress_.poll("sampling", rows.share_done(share));
    };
    while (rows.next_block()) {
      if (options_.checkpoints == nullptr || !options_.checkpoints->due()) continue;
      Archive archive;
      archive.transfer_format(began_in_format_2_);
      archive(report_.walk);
      transfer_chains(archive);
      rows.transfer(archive);
      options_.checkpoints->save(archive.bytes());
    }
  }

  void repeat_point(std::int64_t rows, Sink& sink, SampleReport& report) const {
    std::vector<double> block;
    const std::int64_t block_rows =
        std::min<std::int64_t>(rows, 1 + (1 << 18) / std::max(frame().variables(), 1));
    for (std::int64_t row = 0; row < block_rows; ++row)
      block.insert(block.end(), frame().shift.begin(), frame().shift.end());
    for (; report.rows < rows; report.rows += std::min(block_rows, rows - report.rows)) {
      progress_.poll("sampling", static_cast<double>(report.rows) / static_cast<double>(rows));
      sink.write(std::span(block).first(std::min(block_rows, rows - report.rows) * frame().variables()));
    }
    report.ess = static_cast<double>(rows);
  }

  Body body_;
  SampleOptions options_;
  Progress progress_;
  ShapedTarget target_;
  std::unique_ptr<SlackFrame> edges_;  ///< until warm-up ends
  Placement placement_;
  std::unique_ptr<Batch> batch_;  ///< null where the body is a point
  SampleReport report_;           ///< as it stands after warm-up
  double mixing_draws_ = 1;
  std::vector<double> slow_directions_;
  bool has_drawn_ = false;

  Archive saved_;                   ///< what is left to load of a checkpoint
  bool began_in_format_2_ = false;  ///< it then keeps the frame and the chains of version 0.1
  std::function<void(double)> poll_;
};

Sampler::Sampler(const Body& body, const SampleOptions& options, std::int64_t expected_rows)
    : state_(std::make_unique<State>(body, options, expected_rows)) {}
Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

SampleReport Sampler::draw(std::int64_t rows, Sink& sink, double min_ess) {
  return state_->draw(rows, sink, min_ess);
}

DeviceSamples Sampler::draw_on_device(std::int64_t rows) { return state_->draw_on_device(rows); }

Samples sample(const Body& body, std::int64_t rows, const SampleOptions& options) {
  Sampler sampler(body, options, rows);
  Samples samples;
  MemorySink sink(samples.values, rows);
  samples.report = sampler.draw(rows, sink);
  return samples;
}

}  // namespace inandout
