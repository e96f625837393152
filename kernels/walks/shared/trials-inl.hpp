// The loop of a walk that proposes a point and asks whether it is inside; see noise-inl.hpp for the
// conventions. The walk itself is a rule, such as kernels/walks/ball/rule-inl.hpp.

namespace inandout::INANDOUT_BACK_END {

/// What a trial decided.
template <class V>
struct Verdict {
  MaskOf<V> moved;  ///< the proposal becomes the chain's point
  V gain;           ///< otherwise the next trial's centre moves this share of the way to the proposal
};

/// Calls `use.template operator()<Chosen>()`, with the form of the rule that serves this launch.
template <template <class, bool> class Rule, class V, class Use>
void with_rule(const Launch& launch, Use use) {
  if constexpr (Rule<V, true>::is_shaped)
    if (launch.shaped()) return use.template operator()<Rule<V, true>>();
  use.template operator()<Rule<V, false>>();
}

/// Counts for one draw. A launch is short enough for a float to hold them exactly.
template <class V>
struct TrialCounts {
  V queries;
  V rejections;
};

/// Runs every lane for `launch.steps` completed steps. Each tick is one trial in every lane, so none waits
/// for another's retries, and a lane that is done idles. After N misses a chain stays where it is, which is
/// reversible for every N. Stopping on ticks instead of steps would favour the boundary.
///
/// `chains` is the back end's storage: `size()` slots of `point`, `centre` and `proposal`, where slot i holds
/// `coordinate(i)`; `fill_proposal` with standard normals; and `total`, a sum over the threads of one chain.
/// `oracle(chains)` is the proposal's gauge: at most 1 exactly where it is inside.
template <class V, class Rule, class Chains, class Oracle>
INANDOUT_FN TrialCounts<V> run_trials(const Launch& launch, std::uint64_t position, Chains& chains,
                                      const Oracle& oracle) {
  const Rule rule(launch);
  const auto steps = static_cast<float>(launch.steps);
  const auto max_trials = static_cast<float>(launch.parameters.max_trials);
  const float inverse_square_radius = 1 / (launch.stage.radius * launch.stage.radius);

  INANDOUT_UNROLL
  for (int i = 0; i < chains.size(); ++i)
    chains.centre(i) = rule.first_centre(chains.coordinate(i), chains.point(i));

  TrialCounts<V> counts{V(0), V(0)};
  V done(0);
  V misses(0);
  for (auto active = done < steps; any(active); active = done < steps, ++position) {
    chains.fill_proposal(position);
    V squared_length(0);
    if constexpr (Rule::needs_length) {
      INANDOUT_UNROLL
      for (int i = 0; i < chains.size(); ++i) squared_length += chains.proposal(i) * chains.proposal(i);
      squared_length = chains.total(squared_length) + chains.noise.chi_squared_2(position);
    }

    V squared_norm(0);
    INANDOUT_UNROLL
    for (int i = 0; i < chains.size(); ++i) {
      V proposal =
          chains.centre(i) + rule.spread(chains.coordinate(i), misses, squared_length) * chains.proposal(i);
      chains.proposal(i) = proposal;
      if constexpr (Rule::is_shaped) squared_norm += proposal * proposal;
    }
    V gauge = oracle(chains);
    if constexpr (Rule::is_shaped) gauge = maximum(gauge, chains.total(squared_norm) * inverse_square_radius);

    Verdict<V> verdict = rule.judge(gauge, misses);
    auto moved = active && verdict.moved;
    auto ended = verdict.moved || misses + 1.0F >= max_trials;
    INANDOUT_UNROLL
    for (int i = 0; i < chains.size(); ++i) {
      const int j = chains.coordinate(i);
      V proposal = chains.proposal(i);
      V centre = chains.centre(i);
      V point = select(moved, proposal, chains.point(i));
      chains.point(i) = point;
      chains.centre(i) = select(ended, rule.first_centre(j, point),
                                centre + rule.gain(j, misses, verdict) * (proposal - centre));
    }

    misses = select(ended, V(0), misses + 1.0F);
    done += select(ended, V(1), V(0));
    counts.queries += select(active, V(1), V(0));
    counts.rejections += select(active && ended && !moved, V(1), V(0));
  }
  return counts;
}

}  // namespace inandout::INANDOUT_BACK_END
