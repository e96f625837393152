// A rule for kernels/walks/shared/trials-inl.hpp.

namespace inandout::INANDOUT_BACK_END {

/// The ball walk and the speedy walk (Kannan, Lovasz and Simonovits 1997), for the uniform law.
///
/// The speedy walk retries until it moves, so its law is proportional to the share of its ball that is
/// inside. It runs in the body enlarged by 1 + radius. The body holds the unit ball, so that share is 1 all
/// over the body itself, and shrink-and-reject is exact: a step ends when the walker is next seen in the
/// body. Excursions are reversible, so cutting one off after N trials keeps the law. The ball walk is N = 1.
template <class V, bool /*shaped*/>
class BallWalk {
 public:
  static constexpr bool needs_length = true;  ///< of the normal vector, for `spread`
  static constexpr bool is_shaped = false;    ///< so that it keeps any potential, and a stage's ball

  /// The one gauge above 1 that `judge` tells apart, which a body known by membership must be asked about.
  static constexpr float enlargement(const Launch& launch) {
    return launch.parameters.max_trials > 1 ? 1 + launch.parameters.step : 1;
  }

  INANDOUT_FN explicit BallWalk(const Launch& launch) : radius_(launch.parameters.step) {}

  INANDOUT_FN V first_centre(int /*j*/, const V& x) const { return x; }

  /// The first d coordinates of a uniform point on the sphere in d + 2 dimensions are uniform in the ball.
  INANDOUT_FN V spread(int /*j*/, const V& /*misses*/, const V& squared_length) const {
    return radius_ * inverse_root(squared_length);
  }

  INANDOUT_FN Verdict<V> judge(const V& gauge, const V& /*misses*/) const {
    return {gauge <= 1.0F, select(gauge <= 1 + radius_, V(1), V(0))};
  }

  INANDOUT_FN V gain(int /*j*/, const V& /*misses*/, const Verdict<V>& verdict) const { return verdict.gain; }

 private:
  float radius_;
};

}  // namespace inandout::INANDOUT_BACK_END
