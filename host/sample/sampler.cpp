#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "host/sample/memory_sink.hpp"
#include "host/sample/monitor.hpp"
#include "host/sample/setup.hpp"
#include "host/sample/tuning.hpp"
#include "host/sample/warm_up.hpp"
#include "inandout/error.hpp"
#include "inandout/sample.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout {
namespace {

constexpr std::int64_t max_rows = std::int64_t{1} << 50;
constexpr int max_chains = 1 << 24;
/// About as much work as warm-up, in rows.
constexpr double warm_up_rows = 3000;
constexpr std::size_t rows_checked_against_input = 16;

void require_range(const char* name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    throw InputError(fmt::format("{} is {}, but must be from {} to {}", name, value, least, most));
}

/// Hands blocks to the sink on another thread, so that the next block is drawn meanwhile.
class Writer {
 public:
  Writer(Sink& sink, int threads) : sink_(sink), threads_(threads) {}

  void write(std::span<const double> rows, bool more_to_come) {
    wait();
    if (!more_to_come || threads_ == 1) return sink_.write(rows);
    pending_ =
        std::async(std::launch::async, [this, rows] { with_threads(threads_, [&] { sink_.write(rows); }); });
  }

  void wait() {
    if (pending_.valid()) pending_.get();
  }

 private:
  Sink& sink_;
  int threads_;
  std::future<void> pending_;
};

/// Takes each block from the batch itself, so it must be written before the next is drawn.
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
      : body_(std::move(body)), options_(options), watch_(options.control) {
    require_range("the number of rows", static_cast<double>(expected_rows), 0, max_rows);
    require_range("the number of chains", options.chains, 0, max_chains);
    require_range("the thinning", static_cast<double>(options.thin), 0, 1e15);
    with_threads(options.control.threads, [&] { start(expected_rows); });
  }

  SampleReport draw(std::int64_t rows, Sink& sink, double min_ess, bool overlapped = true) {
    require_range("the number of rows", static_cast<double>(rows), 0, max_rows);
    require_range("the ESS", min_ess, 0, max_rows);
    // The first call shares its time limit with warm-up.
    if (std::exchange(has_drawn_, true)) watch_ = Watch(options_.control);
    SampleReport report = report_;
    with_threads(options_.control.threads, [&] {
      Stopwatch clock;
      sink.start(body_.polytope().names());
      if (batch_) {
        Writer writer(sink, overlapped ? options_.control.threads : 1);
        stream(rows, min_ess, writer, report);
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
    if (!batch_) {
      const auto storage = std::make_shared<std::vector<double>>();
      MemorySink sink(*storage, rows);
      samples.report = draw(rows, sink, 0);
      samples.values = {storage, storage->data()};
      return samples;
    }
    samples.values = batch_->allocate(values);
    samples.gpu = placement_.on_gpu() ? placement_.gpus.front() : -1;
    DeviceSink sink(*batch_, samples.values.get());
    samples.report = draw(rows, sink, 0, false);
    return samples;
  }

 private:
  const Frame& frame() const { return target_.frame; }

  void start(std::int64_t expected_rows) {
    Stopwatch clock;
    target_ = shape_target(body_.prepared(), options_.target, watch_);
    report_.seconds.prepare = clock.lap();
    report_.dimension = frame().dimension;
    report_.seed = choose_seed(options_);
    report_.walk = choose_walk(options_, frame());
    // A step size or trial limit would mean nothing to a walk that the user did not choose.
    if (options_.walk == Walk::automatic && (options_.step_size != 0 || options_.max_trials != 0))
      report_.walk = Walk::in_and_out;
    check_pace_options(report_.walk, options_);
    placement_ = choose_device(
        options_.device,
        (static_cast<double>(expected_rows) + warm_up_rows) * operations_per_sample(report_.walk, frame()),
        frame());
    if (frame().dimension == 0) {
      report_.device = "cpu";
      report_.chains = 1;
      report_.thin = 1;
      return;
    }

    report_.chains = options_.chains > 0 ? options_.chains
                                         : choose_chains(placement_, report_.walk, frame(), expected_rows);
    make_chains();
    stage_ = "tuning";
    tune(*batch_, frame().facets(), options_);
    stage_ = "warming up";
    batch_->set_purpose(Purpose::warm_up);
    freeze(warm_up(*batch_, frame(), is_uniform() && !frame().oracle));
    batch_->set_purpose(Purpose::draw);
    report_.seconds.warmup = clock.lap();
  }

  bool is_uniform() const { return std::holds_alternative<Uniform>(options_.target); }

  void make_chains() {
    std::vector<double> lower;
    std::vector<double> upper;
    for (const Variable& variable : body_.polytope().variables) {
      lower.push_back(variable.lower);
      upper.push_back(variable.upper);
    }
    Problem problem = facets_of(frame());
    problem.basis = frame().basis;
    problem.shift = frame().shift;
    problem.lower = lower;
    problem.upper = upper;
    if (!is_uniform()) {
      problem.precision = target_.precision;
      problem.slope = target_.slope;
    }
    const auto poll = [this](double share) {
      watch_.poll(stage_, block_share_ > 0 ? share_done_ + share * block_share_ : -1);
    };
    batch_ = make_batch(problem, {report_.walk, report_.chains, {report_.seed, 0, Purpose::pilot}, poll},
                        placement_);
    report_.device = batch_->device();
  }

  void freeze(Mixing mixing) {
    // The coordinate walk's rows are best a whole number of sweeps apart.
    if (report_.walk == Walk::coordinate)
      mixing.steps = std::ceil(mixing.steps / frame().dimension) * frame().dimension;
    report_.thin = options_.thin > 0 ? options_.thin : static_cast<std::int64_t>(std::ceil(mixing.steps));
    mixing_draws_ = mixing.steps / static_cast<double>(report_.thin);
    report_.rhat = mixing.rhat;
    report_.step_size = step_size_of(report_.walk, batch_->pace());
    report_.max_trials = batch_->pace().max_trials;
  }

  void stream(std::int64_t rows, double min_ess, Writer& writer, SampleReport& report) {
    const std::int64_t chains = report.chains;
    const std::size_t width = frame().variables();
    const auto whole_draws = [&](double count) {
      return static_cast<std::int64_t>(std::ceil(count / static_cast<double>(chains))) * chains;
    };
    // A block stays in the CPU's cache, and hides the latency of a copy from the GPU.
    const std::int64_t block_values = placement_.on_gpu() ? 1 << 22 : 1 << 18;
    const std::int64_t block_rows =
        std::max<std::int64_t>(block_values / static_cast<std::int64_t>(width) / chains, 2) * chains;
    const double rows_for_ess = min_ess * std::max(mixing_draws_, 1.0);
    std::int64_t goal = min_ess > 0 ? whole_draws(std::max(static_cast<double>(rows), rows_for_ess)) : rows;

    Stopwatch clock;
    Monitor monitor(frame(), report.chains, std::max(rows, whole_draws(2 * rows_for_ess)), mixing_draws_);
    Monitor::Summary summary{};
    const Tally before = batch_->tally();
    stage_ = "sampling";
    while (true) {
      while (report.rows < goal) {
        const std::int64_t count = std::min(block_rows, goal - report.rows);
        share_done_ = static_cast<double>(report.rows) / static_cast<double>(goal);
        block_share_ = static_cast<double>(count) / static_cast<double>(goal);
        const auto block =
            batch_->draw(static_cast<int>((count + chains - 1) / chains), report.thin).first(count * width);
        if (report.rows == 0)
          check_feasible(body_.polytope(), frame(),
                         block.first(std::min<std::size_t>(count, rows_checked_against_input) * width));
        monitor.add(block);
        report.rows += count;
        report.seconds.sample += clock.lap();
        writer.write(block, report.rows < goal);
        clock.lap();
      }
      summary = monitor.summary();
      require_mixing(summary, report.rows);
      if (summary.ess >= min_ess) break;
      goal = whole_draws(static_cast<double>(report.rows) * std::min(1.02 * min_ess / summary.ess, 2.0));
    }

    const Tally work = batch_->tally() - before;
    report.oracle_queries = work.queries;
    report.exhausted = work.refusals;
    report.ess = summary.ess;
    report.stuck_chains = summary.stuck_chains;
    if (!std::isnan(summary.rhat)) report.rhat = summary.rhat;
    report.seconds.sample += clock.lap();
  }

  /// Rows that contradict what warm-up found cannot be trusted.
  void require_mixing(const Monitor::Summary& summary, std::int64_t rows) const {
    if (summary.stuck_share > 0.01)
      throw NotConverged(
          fmt::format("{} of {} chains got stuck while sampling", summary.stuck_chains, report_.chains));
    if (rows >= 1000 && summary.ess * std::max(mixing_draws_, 1.0) < 0.05 * static_cast<double>(rows))
      throw NotConverged(fmt::format(
          "the chains mix far worse than during warm-up: {} rows have an ESS of {:.0f}", rows, summary.ess));
  }

  void repeat_point(std::int64_t rows, Sink& sink, SampleReport& report) const {
    std::vector<double> block;
    const std::int64_t block_rows =
        std::min<std::int64_t>(rows, 1 + (1 << 18) / std::max(frame().variables(), 1));
    for (std::int64_t row = 0; row < block_rows; ++row)
      block.insert(block.end(), frame().shift.begin(), frame().shift.end());
    for (; report.rows < rows; report.rows += std::min(block_rows, rows - report.rows)) {
      watch_.poll("sampling", static_cast<double>(report.rows) / static_cast<double>(rows));
      sink.write(std::span(block).first(std::min(block_rows, rows - report.rows) * frame().variables()));
    }
    report.ess = static_cast<double>(rows);
  }

  Body body_;
  SampleOptions options_;
  Watch watch_;
  ShapedTarget target_;
  Placement placement_;
  std::unique_ptr<Batch> batch_;  ///< null where the body is a point
  SampleReport report_;           ///< as it stands after warm-up
  double mixing_draws_ = 1;
  bool has_drawn_ = false;

  const char* stage_ = "";
  double share_done_ = 0;
  double block_share_ = 0;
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
