// The CPU's launcher of a trial rule. A walk's file defines these three, and then includes this one:
//   INANDOUT_RULE_HEADER, INANDOUT_RULE, and INANDOUT_LAUNCHER, the function to define in inandout::cpu.
// Highway reads this file once for each instruction set, so it has no include guard.
#include "kernels/bodies/facets/banded_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walks/shared/trials_cpu.hpp"
#include "kernels/cpu/for_each_target.hpp"

HWY_BEFORE_NAMESPACE();
#include "kernels/walks/shared/trials-inl.hpp"
#include INANDOUT_RULE_HEADER

namespace inandout::cpu::HWY_NAMESPACE {
namespace {

class TrialGroup : public Group {
 public:
  TrialGroup(const Launch& launch, int first)
      : Group(launch, first), centres_(new_vector()), proposals_(new_vector()) {}

  static int coordinate(int slot) { return slot; }
  static HWY_INLINE Floats total(const Floats& value) { return value; }
  HWY_INLINE Floats& centre(int j) { return centres_[j]; }
  HWY_INLINE Floats& proposal(int j) { return proposals_[j]; }
  void fill_proposal(std::uint64_t position) { fill_with_normals(position, 0, proposals_); }
  const float* proposals() { return floats_of(proposals_); }

 private:
  Vectors centres_;
  Vectors proposals_;
};

struct FacetGauge {
  const BandedRows& facets;

  HWY_NOINLINE Floats operator()(TrialGroup& group) const {
    constexpr int height = product_rows<float>;
    Floats gauge(0);
    auto raise = [&](int /*facet*/, const Floats& heights) HWY_ATTR { gauge = maximum(gauge, heights); };
    const float* values = facets.values.data();
    for (const auto [first, columns] : facets.bands) {
      multiply_block<height>(Scalars<float>{values, 1, height}, 0, group.proposals() + first * group_size,
                             columns, raise);
      values += height * columns;
    }
    return gauge;
  }
};

/// Stands in for the gauge, of which a walk needs to know only on which side of its thresholds it lies.
class MembershipGauge {
 public:
  MembershipGauge(const Oracle& oracle, int dimension, float enlargement)
      : oracle_(oracle),
        enlargement_(enlargement),
        points_(static_cast<std::size_t>(group_size) * dimension) {}

  HWY_NOINLINE Floats operator()(TrialGroup& group) const {
    const Floats gauge = ask(group, 1);
    return enlargement_ > 1 && any(gauge > 1.0F) ? minimum(gauge, ask(group, enlargement_)) : gauge;
  }

 private:
  /// `scale` where the proposal is in the body enlarged by that, and otherwise infinity.
  Floats ask(TrialGroup& group, float scale) const {
    const int d = group.size();
    const float* proposals = group.proposals();
    const float shrink = 1 / scale;
    for (int lane = 0; lane < group_size; ++lane)
      for (int j = 0; j < d; ++j) points_[lane * d + j] = proposals[j * group_size + lane] * shrink;
    std::uint8_t inside[group_size] = {};
    oracle_.contains(points_, inside);
    float gauges[group_size];
    for (int lane = 0; lane < group_size; ++lane) gauges[lane] = inside[lane] != 0 ? scale : INFINITY;
    return Floats::load(gauges);
  }

  const Oracle& oracle_;
  float enlargement_;
  mutable std::vector<double> points_;
};

template <class Rule>
HWY_NOINLINE void run_trial_group(const Launch& launch, const auto& gauge, int first) {
  TrialGroup group(launch, first);
  for (int draw = 0; draw < launch.draws; ++draw) {
    const auto counts = run_trials<Floats, Rule>(launch, launch.position_of(draw), group, gauge);
    float queries[group_size];
    float rejections[group_size];
    counts.queries.store(queries);
    counts.rejections.store(rejections);
    for (int lane = 0; lane < group_size; ++lane)
      group.count(lane,
                  {static_cast<std::uint32_t>(queries[lane]), static_cast<std::uint32_t>(rejections[lane])});
    group.record(draw);
  }
}

class TrialWalker final : public Walker {
 public:
  explicit TrialWalker(const Problem& problem)
      : oracle_(problem.oracle),
        concurrent_(problem.body().concurrent),
        facets_(problem, product_rows<float>) {}

  void run(const Launch& launch) override {
    with_rule<INANDOUT_RULE, Floats>(launch, [&]<class Rule>() {
      for_each_group(launch.chains, group_size, concurrent_, [&](int first) {
        if (oracle_ == nullptr) return run_trial_group<Rule>(launch, FacetGauge{facets_}, first);
        run_trial_group<Rule>(launch, MembershipGauge(*oracle_, launch.dimension, Rule::enlargement(launch)),
                              first);
      });
    });
  }

 private:
  const Oracle* oracle_;
  bool concurrent_;
  BandedRows facets_;
};

std::unique_ptr<Walker> trial_walker(const Problem& problem) {
  return std::make_unique<TrialWalker>(problem);
}

}  // namespace
}  // namespace inandout::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inandout::cpu {

HWY_EXPORT(trial_walker);
// NOLINTNEXTLINE(misc-definitions-in-headers): each file that includes this one names its own function
std::unique_ptr<Walker> INANDOUT_LAUNCHER(const Problem& problem) {
  return HWY_DYNAMIC_DISPATCH(trial_walker)(problem);
}

}  // namespace inandout::cpu
#endif
