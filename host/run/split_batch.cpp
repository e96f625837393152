// A batch made of batches, on several GPUs or ranks.
#include <algorithm>
#include <ranges>

#include "host/run/devices.hpp"

namespace inandout {
namespace {

struct Part {
  std::unique_ptr<Batch> batch;
  std::size_t first;
};

/// Chain i of the part takes item (first + i) mod the number of items.
template <class T>
std::vector<T> share_of(const Part& part, std::span<const T> items, std::size_t item_size) {
  std::vector<T> share(std::min(items.size(), part.batch->chains() * item_size));
  for (std::size_t i = 0; i < share.size(); ++i)
    share[i] = items[(part.first * item_size + i) % items.size()];
  return share;
}

class SplitBatch final : public Batch {
 public:
  SplitBatch(const Problem& problem, const BatchSpec& spec, std::vector<Part> parts, std::string suffix)
      : Batch(problem, spec, parts.front().batch->policy()),
        variables_(problem.variables()),
        parts_(std::move(parts)),
        suffix_(std::move(suffix)) {}

  std::vector<float> read_draw(int count, int draw) const override {
    std::vector<float> points;
    for (const Part& part : parts_)
      if (const int left = count - static_cast<int>(part.first); left > 0)
        std::ranges::copy(part.batch->read_draw(std::min(left, part.batch->chains()), draw),
                          std::back_inserter(points));
    return points;
  }

  void place(std::span<const float> points) override {
    for (const Part& part : parts_) part.batch->place(share_of(part, points, dimension()));
  }

  Counters counters() const override {
    Counters total;
    for (const Part& part : parts_) total = total + part.batch->counters();
    return total;
  }

  void weigh(const Transition& step) override {
    for (const Part& part : parts_ | std::views::reverse) part.batch->weigh(step);
  }

  WeightSums weights() const override {
    WeightSums total;
    for (const Part& part : parts_) total = total + part.batch->weights();
    return total;
  }

  std::vector<double> log_weights() const override {
    std::vector<double> all;
    for (const Part& part : parts_) std::ranges::copy(part.batch->log_weights(), std::back_inserter(all));
    return all;
  }

  void set_log_weights(std::span<const double> all) override {
    for (const Part& part : parts_) part.batch->set_log_weights(share_of(part, all, 1));
  }

  std::string device() const override { return parts_.front().batch->device() + suffix_; }

  int slices_for(const Launch& launch) const override {
    int most = 1;
    for (const Part& part : parts_) most = std::max(most, part.batch->slices_for(launch));
    return most;
  }

  void run(const Launch& whole, int first_draw) override {
    for (const Part& part : parts_ | std::views::reverse) {
      Launch launch = whole;
      launch.chains = part.batch->chains();
      launch.stream.first_chain += part.first;
      part.batch->run(launch, first_draw);
    }
  }

  void reserve_draws(int draws, const Dither& whole) override {
    draws_ = draws;
    for (const Part& part : parts_) {
      Dither dither = whole;
      dither.chains = part.batch->chains();
      dither.first_chain += part.first;
      part.batch->reserve_draws(draws, dither);
    }
  }

  void start_map_back(const RowSpace& into) override {
    const std::size_t size = chains() * variables_;
    rows_.swap(earlier_rows_);
    rows_.resize(into.first == nullptr ? draws_ * size : 0);
    const RowSpace whole = into.first == nullptr ? RowSpace{rows_.data(), size} : into;
    for (const Part& part : parts_ | std::views::reverse)
      part.batch->start_map_back({whole.first + part.first * variables_, whole.draw_stride});
  }

  std::span<const double> finish_map_back() override {
    for (const Part& part : parts_) part.batch->finish_map_back();
    return rows_;
  }

 private:
  std::size_t variables_;
  std::vector<Part> parts_;
  std::string suffix_;
  std::size_t draws_ = 0;
  std::vector<double> rows_, earlier_rows_;
};

}  // namespace

std::unique_ptr<Batch> make_split_batch(const Problem& problem, const BatchSpec& spec, int parts,
                                        const PartMaker& make_part, std::string device_suffix) {
  std::vector<Part> made;
  for (const auto [first, count] : share_chains(spec.chains, parts))
    made.push_back({make_part({spec.walk, static_cast<int>(count), spec.stream, spec.poll},
                              static_cast<int>(made.size())),
                    first});
  return std::make_unique<SplitBatch>(problem, spec, std::move(made), std::move(device_suffix));
}

}  // namespace inandout
