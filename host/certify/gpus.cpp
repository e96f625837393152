#include "host/certify/gpus.hpp"

#include <algorithm>
#include <future>

#include "kernels/gpus.hpp"

namespace inandout::certify {
namespace {

/// Chains live on the host between rounds, so each round can deal them out afresh.
class SplitWalker final : public CertifiedWalker {
 public:
  SplitWalker(const std::vector<int>& gpus, const WalkerMaker& make) : gpus_(gpus) {
    for (const int gpu : gpus) {
      const GpuScope scope(gpu);
      parts_.push_back(make());
    }
  }

  void walk(const CertifiedLaunch& launch, int ticks) override {
    const std::size_t count = std::min(parts_.size(), launch.chains.size());
    on_each(count, [&](std::size_t part) {
      const std::size_t first = launch.chains.size() * part / count;
      const std::size_t chains = launch.chains.size() * (part + 1) / count - first;
      CertifiedLaunch share = launch;
      share.chains = launch.chains.subspan(first, chains);
      share.centres = launch.centres.subspan(first * launch.dimension, chains * launch.dimension);
      parts_[part]->walk(share, ticks);
    });
  }

  void search(const CertifiedLaunch& launch, std::span<const TrialRange> ranges,
              std::span<std::uint32_t> first_hits) override {
    const std::size_t count = std::min(parts_.size(), ranges.size());
    std::vector hits(count, std::vector(first_hits.begin(), first_hits.end()));
    on_each(count, [&](std::size_t part) {
      std::vector<TrialRange> share;
      for (std::size_t i = part; i < ranges.size(); i += count) share.push_back(ranges[i]);
      parts_[part]->search(launch, share, hits[part]);
    });
    for (const auto& found : hits)
      std::ranges::transform(first_hits, found, first_hits.begin(), std::ranges::min);
  }

 private:
  /// A part waits for its GPU, so each needs a thread. The first has the caller's.
  void on_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
    std::vector<std::future<void>> running;
    for (std::size_t part = 0; part < count; ++part)
      running.push_back(std::async(part == 0 ? std::launch::deferred : std::launch::async, [&, part] {
        const GpuScope scope(gpus_[part]);
        work(part);
      }));
    for (auto& part : running) part.get();
  }

  std::vector<int> gpus_;
  std::vector<std::unique_ptr<CertifiedWalker>> parts_;
};

}  // namespace

std::unique_ptr<CertifiedWalker> make_on_gpus(const std::vector<int>& gpus, const WalkerMaker& make) {
  return std::make_unique<SplitWalker>(gpus, make);
}

}  // namespace inandout::certify
