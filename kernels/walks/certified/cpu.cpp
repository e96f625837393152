// The certified kernels on the CPU.
#include <atomic>

#include "kernels/tables.hpp"
#include "kernels/walks/certified/walker.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walks/certified/cpu.cpp"
#include "kernels/cpu/for_each_target.hpp"

HWY_BEFORE_NAMESPACE();
#include "kernels/cpu/doubles-inl.hpp"
#include "kernels/walks/certified/rule-inl.hpp"

namespace inandout::cpu::HWY_NAMESPACE {
namespace {

static_assert(Doubles::lanes == double_lanes);

/// Turns a record for each lane into one record of packs, or back.
template <std::size_t rows, std::size_t columns, class To, class From>
HWY_INLINE To transposed(const From& from) {
  const auto values = std::bit_cast<std::array<double, rows * columns>>(from);
  std::array<double, rows * columns> result;
  for (std::size_t i = 0; i < rows; ++i)
    for (std::size_t j = 0; j < columns; ++j) result[j * rows + i] = values[i * columns + j];
  return std::bit_cast<To>(result);
}

template <template <class> class Record>
using Lanes = std::array<Record<double>, double_lanes>;

template <template <class> class Record>
HWY_INLINE Record<Doubles> to_packs(const Lanes<Record>& lanes) {
  return transposed<double_lanes, sizeof(lanes[0]) / sizeof(double), Record<Doubles>>(lanes);
}

/// The polytope rows . z <= 1, unless there is an oracle.
struct CertifiedBody {
  std::vector<double> rows;
  const Oracle* oracle;
};

/// The storage of rule-inl.hpp, which is also its oracle.
class CertifiedGroup {
 public:
  CertifiedGroup(const CertifiedLaunch& launch, const CertifiedBody& body)
      : launch_(launch),
        body_(body),
        facets_(static_cast<int>(body.rows.size() / launch.dimension)),
        centres_(launch.dimension),
        proposals_(round_up(launch.dimension, precise_normals_per_block)),
        words_(proposals_.size() / 2),
        points_(body.oracle != nullptr ? launch.dimension * double_lanes : 0) {}

  HWY_INLINE Doubles& centre(int j) { return centres_[j]; }
  HWY_INLINE Doubles& proposal(int j) { return proposals_[j]; }
  double& centre(int lane, int j) {
    return reinterpret_cast<double*>(centres_.data())[j * double_lanes + lane];
  }

  HWY_NOINLINE PhaseRule<Doubles> rule(const Doubles& phase) const {
    double phases[double_lanes];
    phase.store(phases);
    Lanes<PhaseRule> rules;
    for (int lane = 0; lane < double_lanes; ++lane)
      rules[lane] = launch_.phases[static_cast<int>(phases[lane])];
    return to_packs<PhaseRule>(rules);
  }

  /// Two short loops overlap more of their long dependency chains than one would.
  HWY_NOINLINE void fill_proposal(const Stream stream, const Doubles& row, const Doubles& position) {
    const Longs chains = to_longs(row);
    const Longs positions = to_longs(position);
    const int pairs = (launch_.dimension + 1) / 2;
    Longs* words = words_.data();
    Doubles* normals = proposals_.data();
    for (int pair = 0; pair < pairs; pair += 2)
      philox_longs(stream.seed, positions, chains, stream.last_word(pair / 2), words + pair);
    for (int pair = 0; pair < pairs; ++pair) normals[2 * pair] = box_muller_radius(words[pair]);
    for (int pair = 0; pair < pairs; ++pair)
      from_polar(normals[2 * pair], words[pair] * angle_multiplier, normals[2 * pair], normals[2 * pair + 1]);
  }

  HWY_NOINLINE Doubles gauge() {
    const int d = launch_.dimension;
    const auto* proposals = reinterpret_cast<const double*>(proposals_.data());
    if (body_.oracle == nullptr) {
      Doubles highest(0);
      multiply(Scalars<double>{body_.rows.data(), d, 1}, facets_, proposals, d,
               [&](int /*facet*/, const Doubles& height) HWY_ATTR { highest = maximum(highest, height); });
      return highest;
    }
    for (int lane = 0; lane < double_lanes; ++lane)
      for (int j = 0; j < d; ++j) points_[lane * d + j] = proposals[j * double_lanes + lane];
    std::uint8_t inside[double_lanes] = {};
    body_.oracle->contains(points_, inside);
    double gauges[double_lanes];
    for (int lane = 0; lane < double_lanes; ++lane) gauges[lane] = inside[lane] != 0 ? 0 : 2;
    return Doubles::load(gauges);
  }

 private:
  const CertifiedLaunch& launch_;
  const CertifiedBody& body_;
  int facets_;
  std::vector<Doubles> centres_, proposals_;
  std::vector<Longs> words_;
  std::vector<double> points_;
};

struct GroupOracle {
  HWY_INLINE DoubleFlags operator()(CertifiedGroup& group) const { return group.gauge() <= 1.0; }
};

HWY_NOINLINE void walk_group(const CertifiedLaunch& launch, const CertifiedBody& body, int first, int ticks) {
  const std::size_t d = launch.dimension;
  const int count = std::min(double_lanes, static_cast<int>(launch.chains.size()) - first);
  CertifiedGroup group(launch, body);
  // Spare lanes have no steps left, so they idle.
  Lanes<ChainProgress> lanes{};
  std::copy_n(&launch.chains[first], count, lanes.begin());
  for (int lane = 0; lane < count; ++lane)
    for (int j = 0; j < launch.dimension; ++j) group.centre(lane, j) = launch.centres[(first + lane) * d + j];

  ChainProgress<Doubles> chains = to_packs<ChainProgress>(lanes);
  run_certified(launch, ticks, chains, group, GroupOracle());

  lanes = transposed<sizeof(lanes[0]) / sizeof(double), double_lanes, Lanes<ChainProgress>>(chains);
  std::copy_n(lanes.begin(), count, &launch.chains[first]);
  for (int lane = 0; lane < count; ++lane)
    for (int j = 0; j < launch.dimension; ++j) launch.centres[(first + lane) * d + j] = group.centre(lane, j);
}

/// The number of the range's first hit, or its `end`.
HWY_NOINLINE std::uint32_t search_range(const CertifiedLaunch& launch, const CertifiedBody& body,
                                        const TrialRange& range) {
  const ChainProgress<double>& chain = launch.chains[range.chain];
  const Doubles spread = launch.phases[static_cast<int>(chain.phase)].retry_spread;
  CertifiedGroup group(launch, body);
  for (int j = 0; j < launch.dimension; ++j)
    group.centre(j) = launch.centres[static_cast<std::size_t>(range.chain) * launch.dimension + j];
  for (std::uint32_t trial = range.begin; trial < range.end; trial += double_lanes) {
    const Doubles trials = Doubles::counting_from(trial);
    const auto answer =
        propose(launch, Doubles(chain.row), trials + chain.position, spread, group, GroupOracle());
    const DoubleFlags hits = answer.inside || answer.refutes;
    if (!any(hits)) continue;
    double numbers[double_lanes];
    select(hits, trials, Doubles(range.end)).store(numbers);
    return std::min(range.end, static_cast<std::uint32_t>(std::ranges::min(numbers)));
  }
  return range.end;
}

class CpuCertifiedWalker final : public CertifiedWalker {
 public:
  explicit CpuCertifiedWalker(const Problem& problem)
      : body_{gauge_rows(problem), problem.oracle}, concurrent_(problem.body().concurrent) {}

  void walk(const CertifiedLaunch& launch, int ticks) override {
    for_each_group(launch.chains.size(), double_lanes, concurrent_,
                   [&](int first) { walk_group(launch, body_, first, ticks); });
  }

  void search(const CertifiedLaunch& launch, std::span<const TrialRange> ranges,
              std::span<std::uint32_t> first_hits) override {
    // Ranges are taken in order, so that a hit spares the work of those after it.
    std::atomic<std::size_t> next = 0;
    for_each_group(ranges.size(), 1, concurrent_, [&](int /*task*/) {
      const TrialRange& range = ranges[next++];
      const std::atomic_ref first_hit(first_hits[range.chain]);
      std::uint32_t known = first_hit;
      if (known <= range.begin) return;
      const std::uint32_t hit = search_range(launch, body_, range);
      while (hit < range.end && hit < known && !first_hit.compare_exchange_weak(known, hit)) {
      }
    });
  }

 private:
  CertifiedBody body_;
  bool concurrent_;
};

std::unique_ptr<CertifiedWalker> certified_walker(const Problem& problem) {
  return std::make_unique<CpuCertifiedWalker>(problem);
}

void normals_of_words(const std::uint64_t* words, double* out) {
  const Longs word = Longs::load(words);
  Doubles pair[2];
  from_polar(box_muller_radius(word), word * angle_multiplier, pair[0], pair[1]);
  pair[0].store(out);
  pair[1].store(out + double_lanes);
}

}  // namespace
}  // namespace inandout::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inandout {

using namespace cpu;

HWY_EXPORT(certified_walker);
std::unique_ptr<CertifiedWalker> make_cpu_certified_walker(const Problem& problem) {
  return HWY_DYNAMIC_DISPATCH(certified_walker)(problem);
}

HWY_EXPORT(normals_of_words);
void precise_normals(const std::uint64_t* words, double* normals) {
  HWY_DYNAMIC_DISPATCH(normals_of_words)(words, normals);
}

}  // namespace inandout
#endif
