#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "kernels/batch.hpp"
#include "kernels/cuda/row_copier.cuh"
#include "kernels/cuda/runtime.cuh"
#include "kernels/cuda/walker.hpp"
#include "kernels/mirrors.hpp"

namespace inandout {
namespace cuda {
namespace {

__global__ __launch_bounds__(256) void kernel_repeat(float* values, std::size_t period, std::size_t count) {
  const std::size_t i = period + static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) values[i] = values[i % period];
}

struct ToWeightSums {
  __device__ WeightSums operator()(double log_weight) const { return WeightSums::of(log_weight); }
};

/// What a `CudaBatch` needs besides its walker's tables.
std::size_t resident_bytes(const Problem& problem, std::size_t chains) {
  const std::size_t row_values =
      std::max<std::size_t>(values_per_block(true), 2 * chains * problem.variables());
  return chains * working_bytes_per_chain(problem) + row_values * (sizeof(float) + sizeof(double)) +
         sizeof(double) * (problem.normals.size() + problem.basis.size());
}

/// The chains stay on the device from the first step to the last.
class CudaBatch final : public Batch {
 public:
  CudaBatch(const Problem& problem, const BatchSpec& spec, int device, const Card& card,
            std::unique_ptr<Walker> walker)
      : Batch(problem, spec, gpu_policy(problem, *spec.walk, card)),
        device_(device),
        card_(card),
        map_entries_(static_cast<double>(problem.normals.size() + problem.basis.size())),
        points_(coordinates(spec.chains)),
        counters_(spec.chains),
        log_weights_(spec.chains),
        potential_(problem),
        map_(problem),
        walker_(std::move(walker)) {}

  std::vector<float> read_draw(int count, int draw) const override {
    const GpuScope scope(device_);
    std::vector<float> points(coordinates(count));
    (draw < 0 ? points_ : record_)
        .copy_to(points.data(), points.size(), std::max(draw, 0) * coordinates(chains()));
    return points;
  }

  void place(std::span<const float> points) override {
    const GpuScope scope(device_);
    check(cudaMemset(log_weights_.data(), 0, sizeof(double) * chains()), "clearing the weights");
    const std::size_t all = coordinates(chains());
    points_.assign(points.data(), std::min(points.size(), all));
    if (points.size() < all)
      launch_kernel(kernel_repeat, {all - points.size(), 256}, points_.data(), points.size(), all);
  }

  Counters counters() const override {
    return sum_over_chains<Counters>(counters_.data(), ::cuda::std::identity());
  }
  WeightSums weights() const override {
    return sum_over_chains<WeightSums>(log_weights_.data(), ToWeightSums());
  }

  void weigh(const Transition& step) override {
    const GpuScope scope(device_);
    const MapTables map = map_.view();
    in_launches(chains(), dimension() * (step.schedule == Schedule::balls ? map.facets : 1.0),
                [&](std::size_t first, std::size_t count) {
                  launch_reweigh(step, map, points_.data() + coordinates(first), static_cast<int>(count),
                                 log_weights_.data() + first);
                });
  }

  std::shared_ptr<double> allocate(std::size_t values) const override {
    const GpuScope scope(device_);
    return std::static_pointer_cast<double>(allocate_zeros(values * sizeof(double)));
  }

  void copy_drawn(std::size_t values, double* to) const override {
    const GpuScope scope(device_);
    check(cudaMemcpy(to, rows_.data(), values * sizeof(double), cudaMemcpyDeviceToDevice), "keeping rows");
    check(cudaStreamSynchronize(nullptr), "keeping rows");
  }

  std::vector<double> log_weights() const override {
    const GpuScope scope(device_);
    std::vector<double> values(chains());
    log_weights_.copy_to(values.data(), values.size());
    return values;
  }

  void set_log_weights(std::span<const double> values) override {
    const GpuScope scope(device_);
    log_weights_.assign(values.data(), values.size());
  }

  std::string device() const override { return gpu_name(device_); }

  void run(const Launch& bare, int first_draw) override {
    const GpuScope scope(device_);
    const int first = bare.first_of_slice(bare.slice);
    Launch launch = bare;
    launch.chains = bare.first_of_slice(bare.slice + 1) - first;
    if (launch.chains == 0) return;
    launch.stream.first_chain += first;
    launch.points = points_.data() + coordinates(first);
    launch.record =
        first_draw < 0 ? nullptr : record_.data() + first_draw * coordinates(chains()) + coordinates(first);
    launch.record_gap = chains() - launch.chains;
    launch.counters = counters_.data() + first;
    launch.potential = potential_.view();
    // Waiting for the last launch keeps the queue, and so the delay of an interruption, short.
    check(cudaStreamSynchronize(nullptr), "running a walk");
    walker_->run(launch);
  }

  void reserve_draws(int draws, const Dither& dither) override {
    const GpuScope scope(device_);
    dither_ = dither;
    recorded_points_ = static_cast<std::size_t>(draws) * chains();
    record_.reserve(coordinates(recorded_points_));
  }

  void start_map_back(const RowSpace& into) override {
    into_ = into;
    const GpuScope scope(device_);
    const MapTables map = map_.view();
    const std::size_t count = recorded_points_ * map.variables;
    copier_.finish();  // an interrupted run may have left its last copy
    double* const rows = rows_.reserve(count);
    in_launches(recorded_points_, map_entries_, [&](std::size_t first, std::size_t points) {
      launch_map_back(map, record_.data(), dither_, first, points, rows);
    });
    copier_.start(rows, count, [this] { poll(1); });
  }

  std::span<const double> finish_map_back() override {
    const GpuScope scope(device_);
    const std::span<const double> rows = copier_.finish();
    if (into_.first == nullptr) return rows;
    const std::size_t size = static_cast<std::size_t>(chains()) * map_.view().variables;
    for (std::size_t draw = 0; draw * size < rows.size(); ++draw)
      std::copy_n(&rows[draw * size], size, into_.first + draw * into_.draw_stride);
    return {};
  }

 private:
  std::size_t coordinates(std::size_t points) const { return points * dimension(); }

  /// Calls `start(first, count)` for runs of points that one launch can multiply by a matrix of doubles.
  template <class Start>
  void in_launches(std::size_t points, double entries, Start start) const {
    const std::size_t most = points_per_launch(card_, 2 * entries);
    for (std::size_t first = 0; first < points; first += most) {
      if (first > 0) {
        check(cudaStreamSynchronize(nullptr), "running a kernel");
        poll(1);
      }
      start(first, std::min(most, points - first));
    }
  }

  template <class Sum, class Value, class Convert>
  Sum sum_over_chains(const Value* values, Convert convert) const {
    const GpuScope scope(device_);
    auto* on_device = reinterpret_cast<Sum*>(total_.reserve(sizeof(Sum)));
    std::size_t bytes = 0;
    // Given a bare pointer and a sum much wider than its values, CUB 3.0 loads vectors of the wrong length.
    const cub::CacheModifiedInputIterator<cub::LOAD_DEFAULT, Value> input(values);
    const auto reduce = [&](void* space) {
      check(cub::DeviceReduce::TransformReduce(space, bytes, input, on_device, chains(),
                                               ::cuda::std::plus<Sum>(), convert, Sum{}),
            "summing over the chains");
    };
    reduce(nullptr);
    reduce(reduction_space_.reserve(bytes));
    Sum sum;
    total_.copy_to(reinterpret_cast<char*>(&sum), sizeof sum);
    return sum;
  }

  int device_;
  Card card_;
  double map_entries_;
  DeviceArray<float> points_, record_;
  DeviceArray<Counters> counters_;
  DeviceArray<double> log_weights_;
  mutable DeviceArray<char> total_, reduction_space_;
  DeviceArray<double> rows_;
  std::size_t recorded_points_ = 0;
  Dither dither_;
  RowCopier copier_;
  RowSpace into_;
  PotentialMirror<DeviceMemory> potential_;
  MapMirror<DeviceMemory> map_;
  std::unique_ptr<Walker> walker_;
};

}  // namespace

std::unique_ptr<Batch> make_batch(const Problem& problem, const BatchSpec& spec, int device,
                                  const Card& card) {
  const GpuScope scope(device);
  auto walker = spec.walk->on_gpu(problem);
  if (resident_bytes(problem, spec.chains) < free_bytes() / 10 * 9)
    return std::make_unique<CudaBatch>(problem, spec, device, card, std::move(walker));
  return make_host_batch(problem, spec, make_wave_walker(problem, std::move(walker), device),
                         gpu_name(device) + " in waves", gpu_policy(problem, *spec.walk, card));
}

}  // namespace cuda

std::unique_ptr<Batch> make_cuda_batch(const Problem& problem, const BatchSpec& spec, int device) {
  return cuda::make_batch(problem, spec, device, card_of(device));
}

}  // namespace inandout
