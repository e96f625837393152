// A rule for kernels/walks/shared/trials-inl.hpp.

namespace inandout::INANDOUT_BACK_END {

/// In-and-Out (Kook, Vempala and Zhang, arXiv:2405.01425), and the proximal sampler for a Gaussian.
///
/// A step draws y ~ N(x, h), then trials from N((y - h g) / q, h / q) until one is inside, where g is the
/// slope and q = 1 + h precision. No decision depends on y itself, so it is integrated out: after k misses
/// the next trial is N(c, (h / q) (1 + 1 / (q + k))), where c starts at (x - h g) / q and moves 1 / (q + k +
/// 1) of the way to each miss. The trials have exactly the same joint law, at one Gaussian vector each.
///
/// `shaped` allows a slope, a precision for each coordinate and an enclosing ball.
template <class V, bool shaped>
class InAndOut {
 public:
  static constexpr bool needs_length = false;
  static constexpr bool is_shaped = shaped;

  static constexpr float enlargement(const Launch& /*launch*/) { return 1; }

  INANDOUT_FN explicit InAndOut(const Launch& launch)
      : h_(launch.parameters.step * launch.parameters.step),
        round_q_(1 + h_ * launch.stage.precision),
        round_shrink_(1 / round_q_),
        slope_scale_(h_ * launch.stage.slope),
        potential_(launch.potential) {}

  /// The centre of a step's first trial.
  INANDOUT_FN V first_centre(int j, const V& x) const {
    if constexpr (shaped) return (x - slope_scale_ * potential_.slope[j]) * shrink(j);
    return x * round_shrink_;
  }

  /// The factor on coordinate j of a standard normal vector.
  INANDOUT_FN V spread(int j, const V& misses, const V& /*squared_length*/) const {
    const V seen = misses + q(j);
    return (seen + 1.0F) * inverse_root((seen + 1.0F) * seen * (q(j) * reciprocal_exact(h_)));
  }

  INANDOUT_FN Verdict<V> judge(const V& gauge, const V& misses) const {
    return {gauge <= 1.0F, reciprocal_exact(misses + (round_q_ + 1))};
  }

  INANDOUT_FN V gain(int j, const V& misses, const Verdict<V>& verdict) const {
    if constexpr (shaped) return reciprocal_exact(misses + (q(j) + 1));
    return verdict.gain;
  }

 private:
  INANDOUT_FN float q(int j) const { return shaped ? round_q_ + h_ * potential_.precision[j] : round_q_; }
  INANDOUT_FN float shrink(int j) const { return reciprocal_exact(q(j)); }

  float h_;
  float round_q_;
  float round_shrink_;
  float slope_scale_;
  Potential potential_;
};

}  // namespace inandout::INANDOUT_BACK_END
