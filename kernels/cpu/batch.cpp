#include "kernels/batch.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/cpu/kernels.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/mirrors.hpp"

namespace inandout {
namespace {

struct HostMemory {
  template <class T>
  using Array = AlignedVector<T>;
  template <class T>
  static constexpr int panel_width = 64 / sizeof(T);
};

template <class Run>
void for_each_group(const Launch& launch, Run run) {
  parallel_for((launch.chains + cpu::group_size - 1) / cpu::group_size,
               [&](std::size_t group) { run(static_cast<int>(group) * cpu::group_size); });
}

class TrialWalker final : public Walker {
 public:
  explicit TrialWalker(const Problem& problem) : facets_(problem, kernels_.product_rows) {}

  void run(const Launch& launch) override {
    for_each_group(launch, [&](int first) { kernels_.run_trials(launch, facets_, first); });
  }

 private:
  cpu::Kernels kernels_ = cpu::kernels();
  cpu::BandedRows facets_;
};

class TrajectoryWalker final : public Walker {
 public:
  explicit TrajectoryWalker(const Problem& problem) : mirror_(problem) {}

  void run(const Launch& launch) override {
    for_each_group(launch,
                   [&](int first) { cpu::kernels().run_trajectories(launch, mirror_.view(), first); });
  }

 private:
  TrajectoryMirror<HostMemory> mirror_;
};

class ChordWalker final : public Walker {
 public:
  ChordWalker(const Problem& problem, Walk walk) : lines_(problem, walk) {}

  void run(const Launch& launch) override {
    lines_.update(launch);
    for_each_group(launch, [&](int first) { cpu::kernels().run_chords(launch, lines_.tables(), first); });
  }

 private:
  Lines lines_;
};

std::unique_ptr<Walker> make_walker(const Problem& problem, Walk walk) {
  if (problem.oracle != nullptr) return problem.oracle->make_walker(problem, false);
  if (family_of(walk) == Family::trajectory) return std::make_unique<TrajectoryWalker>(problem);
  if (family_of(walk) == Family::chord) return std::make_unique<ChordWalker>(problem, walk);
  return std::make_unique<TrialWalker>(problem);
}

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
    rows_.resize(into.first == nullptr ? points * map_.variables : 0);
    // The batch's own rows have no gaps, so they count as one long draw.
    const std::size_t per_draw = into.first == nullptr ? std::max<std::size_t>(points, 1) : chains();
    double* const rows = into.first == nullptr ? rows_.data() : into.first;
    constexpr std::size_t block = cpu::map_block;
    const std::size_t blocks = (per_draw + block - 1) / block;
    parallel_for(points / per_draw * blocks, [&](std::size_t index) {
      const std::size_t draw = index / blocks;
      const std::size_t first = index % blocks * block;
      cpu::kernels().map_back(map_, record_.data(), dither_, draw * per_draw + first,
                              static_cast<int>(std::min(block, per_draw - first)),
                              rows + draw * into.draw_stride + first * map_.variables);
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

std::unique_ptr<Batch> make_cpu_batch(const Problem& problem, const BatchSpec& spec) {
  return make_host_batch(problem, spec, make_walker(problem, spec.walk),
                         std::string("cpu (") + cpu::kernels().instruction_set + ")",
                         cpu_policy(problem, spec.walk, 1e10));
}

std::unique_ptr<Batch> make_host_batch(const Problem& problem, const BatchSpec& spec,
                                       std::unique_ptr<Walker> walker, std::string device,
                                       const LaunchPolicy& policy) {
  return std::make_unique<HostBatch>(problem, spec, std::move(walker), std::move(device), policy);
}

}  // namespace inandout
