#include "host/run/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "host/run/remote_batch.hpp"

namespace inandout {
namespace {

/// Certified chains live on the host between rounds, so each round can deal them out afresh.
class SplitWalker final : public CertifiedWalker {
 public:
  SplitWalker(const Problem& problem, const std::vector<int>& gpus) : gpus_(gpus) {
    for (const int gpu : gpus) {
      const GpuScope scope(gpu);
      parts_.push_back(make_cuda_certified_walker(problem));
    }
  }

  void walk(const CertifiedLaunch& launch, int ticks) override {
    const std::vector<Share> shares = share_chains(launch.chains.size(), parts_.size());
    on_each(shares.size(), [&](std::size_t part) {
      const auto [first, chains] = shares[part];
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

std::vector<Share> share_chains(std::size_t chains, std::size_t parts) {
  // The CPU runs chains in groups of 16, so whole groups waste no lanes.
  constexpr std::size_t group = 16;
  const std::size_t groups = (chains + group - 1) / group;
  std::vector<Share> shares(std::min(parts, groups));
  for (std::size_t index = 0, first = 0; index < shares.size(); first += shares[index++].count)
    shares[index] = {first, std::min(groups * (index + 1) / shares.size() * group, chains) - first};
  return shares;
}

std::unique_ptr<Batch> make_batch(const Problem& problem, const BatchSpec& spec, const Placement& placement) {
  const auto make_local = [&](const BatchSpec& part, int index) {
    return placement.on_gpu() ? make_cuda_batch(problem, part, placement.gpus[index])
                              : make_cpu_batch(problem, part);
  };
  const auto& ranks = serving_ranks();
  // An oracle is code, which cannot be sent to another process.
  if (!ranks.empty() && problem.oracle == nullptr) {
    const auto make_part = [&](const BatchSpec& part, int rank) {
      return rank == 0 ? make_local(part, 0)
                       : make_remote_batch(*ranks[rank - 1], problem, part, placement.gpus);
    };
    return make_split_batch(problem, spec, static_cast<int>(ranks.size()) + 1, make_part,
                            fmt::format(", first of {} ranks", ranks.size() + 1));
  }
  const auto gpus = static_cast<int>(placement.gpus.size());
  return gpus > 1 ? make_split_batch(problem, spec, gpus, make_local, fmt::format(", first of {} GPUs", gpus))
                  : make_local(spec, 0);
}

std::unique_ptr<CertifiedWalker> make_certified_walker(const Problem& problem, const Placement& placement) {
  if (!placement.on_gpu()) return make_cpu_certified_walker(problem);
  return std::make_unique<SplitWalker>(problem, placement.gpus);
}

}  // namespace inandout
