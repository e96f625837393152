// The certified proximal sampler, on a value type V of doubles. See kernels/walks/shared/noise-inl.hpp for
// the conventions.
//
// `storage` has `centre(j)` and `proposal(j)`; `fill_proposal(stream, row, position)`, with standard normals;
// and `rule(phase)`. `oracle(storage)` says where the proposal is inside.

namespace inandout::INANDOUT_BACK_END {

template <class Mask>
struct Answer {
  Mask inside;   ///< the truncated body
  Mask refutes;  ///< one of the radii
};

/// Draws the proposal that a chain has at this position, and asks about it.
template <class V, class Storage, class Oracle>
INANDOUT_FN auto propose(const CertifiedLaunch& launch, const V& row, const V& position, const V& spread,
                         Storage& storage, const Oracle& oracle) {
  storage.fill_proposal(launch.stream, row, position);
  V squared_norm(0);
  for (int j = 0; j < launch.dimension; ++j) {
    const V proposal = multiply_add(spread, storage.proposal(j), storage.centre(j));
    storage.proposal(j) = proposal;
    squared_norm = multiply_add(proposal, proposal, squared_norm);
  }
  const auto accepted = oracle(storage);
  return Answer<std::remove_const_t<decltype(accepted)>>{
      accepted && squared_norm <= V(launch.squared_radius),
      (accepted && V(launch.squared_outer_radius) <= squared_norm) ||
          (!accepted && squared_norm <= V(launch.squared_inner_radius))};
}

/// Runs every lane through its plan, one Gaussian vector a tick, so that none waits for another's retries.
///
/// A step draws y ~ N(x, h), then trials from N(y / q, h / q) until one is inside. Most first trials hit, so
/// that one is drawn with y integrated out, as in `InAndOut`. After a miss the next vector pins y down, from
/// its law given the miss. From then on the trials are independent, and other lanes can try them at once.
/// A chain that misses N times in one step starts again from the first phase.
template <class V, class Storage, class Oracle>
INANDOUT_FN void run_certified(const CertifiedLaunch& launch, int ticks, ChainProgress<V>& chain,
                               Storage& storage, const Oracle& oracle) {
  const V zero(0);
  const V one(1);
  PhaseRule<V> rule = storage.rule(chain.phase);
  for (auto active = one <= chain.steps_left; ticks > 0 && any(active);
       active = one <= chain.steps_left, --ticks) {
    const auto first = chain.draws <= zero;
    const auto pinning = !first && chain.draws <= one;
    const V spread = select(first, rule.first_spread, select(pinning, rule.pin_spread, rule.retry_spread));
    const auto asked = active && !pinning;
    const auto answer = propose(launch, chain.row, chain.position, spread, storage, oracle);
    const auto hit = answer.inside && asked;
    const auto refuted = answer.refutes && asked;
    const auto failed = asked && !hit && V(launch.max_trials) <= chain.draws;
    const V gain = select(first, rule.gain, zero);

    chain.position = chain.position + one;
    chain.queries = chain.queries + select(asked, one, zero);
    chain.draws = select(hit || failed || refuted || !active, zero, chain.draws + one);
    chain.steps_left = chain.steps_left - select(hit, one, zero);
    if (const auto turning = failed || refuted || (hit && chain.steps_left <= zero); any(turning)) {
      chain.failures = select(refuted, V(-1), chain.failures + select(failed, one, zero));
      chain.phase = select(refuted, V(static_cast<double>(launch.phases.size() - 1)),
                           select(failed, zero, chain.phase + select(turning, one, zero)));
      rule = storage.rule(chain.phase);
      chain.steps_left = select(turning, rule.steps, chain.steps_left);
    }

    const auto replaced = hit || failed || pinning || refuted;
    const V scale = select(pinning, one, rule.shrink);
    for (int j = 0; j < launch.dimension; ++j) {
      const V centre = storage.centre(j);
      const V proposal = storage.proposal(j);
      storage.centre(j) = select(replaced, scale * proposal, multiply_add(gain, proposal - centre, centre));
    }
  }
}

/// The odd number nearest 2^64 over the golden ratio. One 64-bit word sets the radius of a Box-Muller pair,
/// out to 9.4 sigma, and this multiple of it sets the angle: the lattice of `Noise`, with 2^64 points.
inline constexpr std::uint64_t angle_multiplier = 0x9e3779b97f4a7c15;
inline constexpr int precise_normals_per_block = 4;

}  // namespace inandout::INANDOUT_BACK_END
