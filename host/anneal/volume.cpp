// Annealed importance sampling (Neal 2001): each chain runs the whole schedule and gives one unbiased
// estimate, so their mean is the volume and their spread its error.
#include "host/anneal/volume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/anneal/first_stage.hpp"
#include "host/anneal/pilot.hpp"
#include "host/common/options.hpp"
#include "host/run/devices.hpp"
#include "host/run/run_state.hpp"
#include "host/targets/target.hpp"
#include "inandout/error.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

constexpr int least_chains = 32;
/// On a GPU, fewer take no less time.
constexpr int gpu_pilot_chains = 256;
/// Of ln weight. Up to here the weights are nearly normal, and their spread is well estimated.
constexpr double max_weight_variance = 0.3;
/// The share of the allowed variance that a round aims at, so that it rarely needs another.
constexpr double aim = 0.7;
constexpr int max_refinements = 8;

class Annealer {
 public:
  Annealer(const Plan& plan, const VolumeOptions& options, const Progress& progress, VolumeEstimate& estimate)
      : plan_(plan),
        progress_(progress),
        estimate_(estimate),
        allowed_variance_(options.error * options.error),
        family_(options.schedule, plan.target, plan.uniform),
        first_(family_, estimate.seed, progress),
        log_scale_(plan.frame().log_jacobian + plan.target.log_density),
        log_ceiling_(is_normalised(options.target) ? 0 : infinity),
        state_(options.checkpoints, [](Archive& /*state*/, int /*format*/) { return Output(); }) {}

  void run() {
    auto batch =
        make_chains(plan_.placement.on_gpu() ? std::min(estimate_.chains, gpu_pilot_chains) : least_chains,
                    Purpose::pilot);
    batch->place(first_.points(batch->chains()));
    route_ = plan_route(family_, *batch, first_.parameter(), plan_.sweeps);
    estimate_.seconds.warmup = clock_.lap();

    stage_name_ = "cooling";
    batch.reset();
    batch = make_chains(estimate_.chains, Purpose::draw);
    estimate_.device = batch->device();
    sums_.resize(route_.stretches.size());
    if (Archive* saved = state_.adopt(plan_, Archive::of(route_.length))) {
      transfer(*saved, *batch);
    } else {
      state_.abandon_chains(progress_);
    }
    if (planned_variance_ == 0) measure_first_stage(*batch);
    anneal(*batch);
    estimate_.seconds.sample = clock_.lap();
  }

 private:
  std::unique_ptr<Batch> make_chains(int chains, Purpose purpose) {
    const auto poll = [this](double /*share*/) { progress_.poll(stage_name_, share_done_); };
    return make_batch(family_.problem(), {&plan_.walk(), chains, {estimate_.seed, 0, purpose}, poll},
                      plan_.placement);
  }

  /// Each part is allowed a share of the variance in proportion to the root of its cost.
  double first_stage_share() const {
    // The first stage's work is that of a trial for each draw.
    const Problem problem = plan_.problem();
    const double first = walks::in_and_out.cost(problem).step_operations * (1 / FirstStage::wanted_share - 1);
    const double cooling = plan_.walk().cost(problem).step_operations *
                           static_cast<double>(route_.stretches.back().steps) * route_.difficulty();
    return std::clamp(1 / (1 + std::sqrt(cooling / first)), 0.02, 0.5);
  }

  void measure_first_stage(Batch& batch) {
    const double wanted = first_stage_share() * allowed_variance_;
    while (first_.variance() > wanted) {
      first_.refine(wanted);
      save_if_due(batch);
    }
    const double goal = aim * (allowed_variance_ - first_.variance());
    planned_variance_ = std::min(std::log1p(goal * batch.chains()), max_weight_variance);
    stages_ = route_.difficulty() / planned_variance_;
  }

  void anneal(Batch& batch) {
    while (true) {
      run_round(batch);
      const WeightSums& last = sums_.back();
      const double seen = std::log1p(last.relative_variance());
      if (!std::isfinite(last.log_mean()) || last.effective_count() < last.count / 3) {
        // A few weights dominate, so their spread understates the error. Only a finer schedule cures that.
        if (++refinements_ > max_refinements)
          throw NotConverged("a few importance weights dominate, however fine the schedule");
        stages_ = std::max(stages_, static_cast<double>(estimate_.stages)) *
                  (seen > 2 * planned_variance_ ? std::min(seen / planned_variance_, 16.0) : 2);
        std::ranges::fill(sums_, WeightSums{});
      } else if (last.count >= least_chains && variance_of(last) <= allowed_variance_) {
        return report();
      }
    }
  }

  /// The pilot is cheap and repeatable, so a resumed run plans its route again.
  void transfer(Archive& archive, Batch& batch) {
    batch.transfer(archive);
    archive(planned_variance_, stages_, refinements_, next_stretch_, parts_done_, sums_, estimate_.stages);
    first_.transfer(archive);
  }

  double variance_of(const WeightSums& sums) const {
    return first_.variance() + sums.relative_variance() / sums.count;
  }

  void save_if_due(Batch& batch) {
    if (state_.is_due()) state_.save({}, [&](Archive& archive) { transfer(archive, batch); });
  }

  /// Takes fresh chains through the schedule, and adds up their weights at the end of each stretch.
  void run_round(Batch& batch) {
    if (next_stretch_ == 0 && parts_done_ == 0) {
      batch.place(first_.points(batch.chains()));
      estimate_.stages = 0;
    }
    for (; next_stretch_ < sums_.size(); ++next_stretch_) {
      cross(route_.stretches[next_stretch_], batch);
      sums_[next_stretch_] = sums_[next_stretch_] + batch.weights();
    }
    next_stretch_ = 0;
  }

  void cross(const Stretch& stretch, Batch& batch) {
    const double share = stretch.length > 0 ? stretch.length / route_.length : 0;
    const double parts =
        std::isinf(stretch.to) ? 1 : std::max(std::ceil(stages_ * share), stretch.least_stages);
    const auto parameter = [&] {
      if (parts_done_ == 0) return stretch.from;
      return parts_done_ == parts ? stretch.to : std::lerp(stretch.from, stretch.to, parts_done_ / parts);
    };
    batch.set_parameters(stretch.parameters);
    while (parts_done_ < parts) {
      const double from = parameter();
      ++parts_done_;
      ++estimate_.stages;
      const double to = parameter();
      batch.weigh({family_.schedule(), from, to});
      share_done_ =
          (static_cast<double>(next_stretch_) + parts_done_ / parts) / static_cast<double>(sums_.size());
      if (to != family_.end()) {
        batch.retarget(family_.stage(to));
        batch.advance(stretch.steps);
      }
      save_if_due(batch);
    }
    parts_done_ = 0;
  }

  void report() {
    const double start = log_scale_ + first_.log_integral();
    estimate_.path = {{first_.parameter(), start}};
    for (std::size_t i = 0; i < sums_.size(); ++i)
      estimate_.path.push_back({route_.stretches[i].to, start + sums_[i].log_mean()});
    for (CoolingPoint& point : estimate_.path)
      point.log_integral = std::min(point.log_integral, log_ceiling_);
    const WeightSums& last = sums_.back();
    estimate_.log_volume = estimate_.path.back().log_integral;
    estimate_.standard_error = std::sqrt(variance_of(last));
    estimate_.weights = static_cast<std::int64_t>(last.count);
    estimate_.effective_weights = last.effective_count();
    // Student's quantile, to first order in the degrees of freedom.
    const double half_width = (1.96 + 2.4 / last.effective_count()) * estimate_.standard_error;
    estimate_.interval_low = estimate_.log_volume - half_width;
    estimate_.interval_high = std::min(estimate_.log_volume + half_width, log_ceiling_);
  }

  Stopwatch clock_;
  const Plan& plan_;
  const Progress& progress_;
  VolumeEstimate& estimate_;
  double allowed_variance_;
  LawFamily family_;
  FirstStage first_;
  double log_scale_;
  double log_ceiling_;  ///< a probability is at most 1
  RunState state_;
  Route route_;
  double planned_variance_ = 0;  ///< of ln weight; 0 until the first stage is measured
  double stages_ = 0;
  int refinements_ = 0;
  std::size_t next_stretch_ = 0;
  double parts_done_ = 0;         ///< of that stretch
  std::vector<WeightSums> sums_;  ///< over all rounds, at the end of each stretch
  const char* stage_name_ = "planning the schedule";
  double share_done_ = -1;
};

void estimate_volume(const Body& body, const VolumeOptions& options, const Job& job,
                     VolumeEstimate& estimate) {
  const Progress progress(options.control);
  const Stopwatch clock;
  const bool empty = body.status() == Status::empty;
  Plan plan = make_plan(job, body, progress);
  // The laws are laid out in the frame that the chains walk in.
  if (plan.slack && !plan.frame().is_sparse()) plan.target.frame = std::move(plan.slack->frame);
  plan.slack.reset();
  estimate.seconds.prepare = clock.seconds();
  estimate.walk = plan.walk().id;
  if (plan.frame().dimension > 0) {
    estimate.chains = plan.chains.count;
    return Annealer(plan, options, progress, estimate).run();
  }

  // A point's measure in its own hull is 1.
  estimate.device = "cpu";
  estimate.log_volume = estimate.interval_low = estimate.interval_high =
      empty ? -infinity : plan.target.log_density;
}

}  // namespace

VolumeEstimate volume(const Body& body, const VolumeOptions& options) {
  return volume(body, options, descriptor_of(options.walk));
}

VolumeEstimate volume(const Body& body, const VolumeOptions& options, const WalkDescriptor* walk) {
  check_options(options);
  if (body.status() == Status::unbounded && is_uniform(options.target))
    throw InputError(fmt::format("the body is unbounded, so its volume is infinite: {}", body.diagnosis()));

  VolumeEstimate estimate;
  estimate.schedule = options.schedule;
  estimate.seed = choose_seed(options);
  estimate.dimension = body.dimension();
  Job job(options);
  job.walk = walk;
  with_threads(options.control.threads, [&] { estimate_volume(body, options, job, estimate); });
  return estimate;
}

}  // namespace inandout
