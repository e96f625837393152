#include "kernels/batch.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/cpu/map_back.hpp"
#include "kernels/mirrors.hpp"
#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"

namespace inandout {
namespace {

class HostBatch final : public Batch {
 public:
  HostBatch(const Problem& problem, const BatchSpec& spec, std::unique_ptr<Walker> walker, std::string device,
            const LaunchPolicy& policy)
      : Batch(problem, spec, policy),
        device_(std::move(device)),
        points_(static_cast<std::size_t>(spec.chains) * problem.dimension),
        counters_(spec.chains),
        log_weights_(spec.chains),
        potential_(problem),
        map_(problem),
        gauges_(problem),
        walker_(std::move(walker)) {}

  std::vector<float> read_draw(int count, int draw) const override {
    const float* first = draw < 0 ? points_.data() : &record_[draw * points_.size()];
    return {first, first + static_cast<std::ptrdiff_t>(count) * dimension()};
  }

  void place(std::span<const float> points) override {
    for (std::size_t i = 0; i < points_.size(); ++i) points_[i] = points[i % points.size()];
    std::ranges::fill(log_weights_, 0);
  }

  Counters counters() const override {
    return std::accumulate(counters_.begin(), counters_.end(), Counters{});
  }

  void weigh(const Transition& step) override {
    const std::vector<float> gauges =
        step.schedule == Schedule::balls ? gauges_.of(points_) : std::vector<float>(chains());
    for (std::size_t chain = 0; chain < gauges.size(); ++chain)
      log_weights_[chain] += reweigh(step, &points_[chain * dimension()], dimension(), gauges[chain]);
  }

  WeightSums weights() const override {
    WeightSums sums;
    for (const double log_weight : log_weights_) sums = sums + WeightSums::of(log_weight);
    return sums;
  }

  std::vector<double> log_weights() const override { return log_weights_; }
  void set_log_weights(std::span<const double> values) override {
    log_weights_.assign(values.begin(), values.end());
  }

  std::string device() const override { return device_; }

  void run(const Launch& bare, int first_draw) override {
    Launch launch = bare;
    launch.points = points_.data();
    launch.record = first_draw < 0 ? nullptr : &record_[first_draw * points_.size()];
    launch.counters = counters_.data();
    launch.potential = potential_.view();
    walker_->run(launch);
  }

  void reserve_draws(int draws, const Dither& dither) override {
    record_.resize(draws * points_.size());
    dither_ = dither;
  }

  void start_map_back(const RowSpace& into) override {
    const std::size_t points = record_.size() / dimension();
    rows_.swap(earlier_rows_);
    rows_.resize(into.first == nullptr ? points * map_.to_rows.variables : 0);
    // The batch's own rows have no gaps, so they count as one long draw.
    const std::size_t per_draw = into.first == nullptr ? std::max<std::size_t>(points, 1) : chains();
    double* const rows = into.first == nullptr ? rows_.data() : into.first;
    const std::size_t block = cpu::points_per_block(dimension());
    const std::size_t blocks = (per_draw + block - 1) / block;
    parallel_for(points / per_draw * blocks, [&](std::size_t index) {
      const std::size_t draw = index / blocks;
      const std::size_t first = index % blocks * block;
      cpu::primitives().map_back(map_, record_.data(), dither_, draw * per_draw + first,
                                 static_cast<int>(std::min(block, per_draw - first)),
                                 rows + draw * into.draw_stride + first * map_.to_rows.variables);
    });
  }

  std::span<const double> finish_map_back() override { return rows_; }

 private:
  std::string device_;
  std::vector<float> points_;
  std::vector<Counters> counters_;
  std::vector<double> log_weights_;
  std::vector<float> record_;
  Dither dither_;
  std::vector<double> rows_, earlier_rows_;
  PotentialMirror<HostMemory> potential_;
  cpu::MapBack map_;
  Gauges gauges_;
  std::unique_ptr<Walker> walker_;
};

}  // namespace

std::string cpu_name() { return std::string("cpu (") + cpu::primitives().instruction_set + ")"; }

std::unique_ptr<Batch> make_cpu_batch(const Problem& problem, const BatchSpec& spec) {
  return make_host_batch(problem, spec, spec.walk->on_cpu(problem), cpu_name(),
                         cpu_policy(problem, *spec.walk));
}

std::unique_ptr<Batch> make_host_batch(const Problem& problem, const BatchSpec& spec,
                                       std::unique_ptr<Walker> walker, std::string device,
                                       const LaunchPolicy& policy) {
  return std::make_unique<HostBatch>(problem, spec, std::move(walker), std::move(device), policy);
}

}  // namespace inandout
