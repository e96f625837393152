// Spreads the certified kernels over the CPU's threads.
#include <atomic>
#include <vector>

#include "kernels/cpu/double_kernels.hpp"
#include "kernels/cpu/host_oracle.hpp"

namespace inandout {
namespace {

class CpuCertifiedWalker final : public CertifiedWalker {
 public:
  CpuCertifiedWalker(std::span<const double> rows, BatchMembership contains, bool concurrent)
      : rows_(rows.begin(), rows.end()), body_{rows_, std::move(contains)}, concurrent_(concurrent) {}

  void walk(const CertifiedLaunch& launch, int ticks) override {
    const std::size_t groups = (launch.chains.size() + cpu::double_lanes - 1) / cpu::double_lanes;
    cpu::for_each_task(groups, concurrent_, [&](std::size_t group) {
      cpu::double_kernels().walk(launch, body_, static_cast<int>(group) * cpu::double_lanes, ticks);
    });
  }

  void search(const CertifiedLaunch& launch, std::span<const TrialRange> ranges,
              std::span<std::uint32_t> first_hits) override {
    // Ranges are taken in order, so that a hit spares the work of those after it.
    std::atomic<std::size_t> next = 0;
    cpu::for_each_task(ranges.size(), concurrent_, [&](std::size_t /*task*/) {
      const TrialRange& range = ranges[next++];
      const std::atomic_ref first_hit(first_hits[range.chain]);
      std::uint32_t known = first_hit;
      if (known <= range.begin) return;
      const std::uint32_t hit = cpu::double_kernels().search(launch, body_, range);
      while (hit < range.end && hit < known && !first_hit.compare_exchange_weak(known, hit)) {
      }
    });
  }

 private:
  std::vector<double> rows_;
  cpu::CertifiedBody body_;
  bool concurrent_;
};

}  // namespace

std::unique_ptr<CertifiedWalker> make_cpu_certified_walker(std::span<const double> rows) {
  return std::make_unique<CpuCertifiedWalker>(rows, nullptr, true);
}

std::unique_ptr<CertifiedWalker> make_cpu_certified_walker(BatchMembership contains, bool concurrent) {
  return std::make_unique<CpuCertifiedWalker>(std::span<const double>(), std::move(contains), concurrent);
}

}  // namespace inandout
