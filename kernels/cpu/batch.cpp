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

class CpuBatch final : public Batch {
 public:
  CpuBatch(const Problem& problem, const BatchSpec& spec)
      : Batch(problem, spec, 1e10),
        facets_(problem.facets()),
        points_(static_cast<std::size_t>(spec.chains) * problem.dimension),
        tallies_(spec.chains),
        potential_(problem),
        map_(problem) {
    switch (family_of(spec.walk)) {
      case Family::trial:
        rows_ = to_rows(gauge_rows(problem), problem.dimension, round_up(problem.dimension, 4));
        break;
      case Family::flight:
        flights_ = std::make_unique<FlightMirror<HostMemory>>(problem);
        break;
      case Family::chord:
        lines_ = std::make_unique<Lines>(problem);
    }
  }

  std::vector<float> read(int count) const override {
    return {points_.begin(), points_.begin() + static_cast<std::ptrdiff_t>(count) * dimension()};
  }

  void place(std::span<const float> points) override {
    for (std::size_t i = 0; i < points_.size(); ++i) points_[i] = points[i % points.size()];
  }

  Tally tally() const override { return std::accumulate(tallies_.begin(), tallies_.end(), Tally{}); }

  std::string device() const override { return std::string("cpu (") + kernels_.instruction_set + ")"; }

 private:
  void run(Leg leg) override {
    leg.points = points_.data();
    leg.tallies = tallies_.data();
    leg.potential = potential_.view();
    if (lines_) lines_->update(leg);
    parallel_for((chains() + cpu::group_size - 1) / cpu::group_size, [&](std::size_t group) {
      const int first = static_cast<int>(group) * cpu::group_size;
      if (flights_) return kernels_.run_flights(leg, flights_->view(), first);
      if (lines_) return kernels_.run_chords(leg, lines_->tables(), first);
      kernels_.run_trials(leg, rows_.data(), facets_, first);
    });
  }

  float* record_buffer(std::size_t points) override {
    record_.resize(points * dimension());
    return record_.data();
  }

  std::span<const double> map_back(std::size_t points, int buffer) override {
    const MapTables map = map_.view();
    std::vector<double>& rows = mapped_[buffer];
    rows.resize(points * map.variables);
    constexpr std::size_t block = 48;
    parallel_for((points + block - 1) / block, [&](std::size_t index) {
      const std::size_t first = index * block;
      kernels_.map_back(map, &record_[first * dimension()], static_cast<int>(std::min(block, points - first)),
                        &rows[first * map.variables]);
    });
    return rows;
  }

  cpu::Kernels kernels_ = cpu::kernels();
  int facets_;
  std::vector<float> points_;
  std::vector<Tally> tallies_;
  std::vector<float> record_;
  std::vector<double> mapped_[2];
  PotentialMirror<HostMemory> potential_;
  MapMirror<HostMemory> map_;
  // Only the table of the walk's own family is filled.
  AlignedVector<float> rows_;
  std::unique_ptr<FlightMirror<HostMemory>> flights_;
  std::unique_ptr<Lines> lines_;
};

}  // namespace

std::unique_ptr<Batch> make_cpu_batch(const Problem& problem, const BatchSpec& spec) {
  return std::make_unique<CpuBatch>(problem, spec);
}

}  // namespace inandout
