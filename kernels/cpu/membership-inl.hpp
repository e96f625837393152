// The trial walks against a body known by membership alone. Included by kernels.cpp.

namespace inandout::cpu::HWY_NAMESPACE {

/// Stands in for the gauge, of which a walk needs to know only on which side of its thresholds it lies.
class MembershipGauge {
 public:
  MembershipGauge(const Launch& launch, const Oracle& oracle)
      : oracle_(oracle),
        enlargement_(launch.walk == Walk::speedy ? 1 + launch.parameters.step : 1),
        points_(static_cast<std::size_t>(group_size) * launch.dimension) {}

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
  mutable std::vector<float> points_;
};

void run_oracle_group(const Launch& launch, const Oracle& oracle, int first) {
  run_trial_walk(launch, MembershipGauge(launch, oracle), first);
}

}  // namespace inandout::cpu::HWY_NAMESPACE
