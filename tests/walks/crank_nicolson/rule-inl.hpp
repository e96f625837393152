// A rule for kernels/walks/shared/trials-inl.hpp.

namespace inandout::INANDOUT_BACK_END {

/// The preconditioned Crank-Nicolson walk (Cotter, Roberts, Stuart and White 2013). Its proposal is
/// reversible for the stage's Gaussian, so it only has to land in the body. With no Gaussian it is a random
/// walk.
template <class V, bool /*shaped*/>
class CrankNicolson {
 public:
  static constexpr bool needs_length = false;
  static constexpr bool is_shaped = false;
  static constexpr float enlargement(const Launch& /*launch*/) { return 1; }

  INANDOUT_FN explicit CrankNicolson(const Launch& launch)
      : step_(launch.parameters.step), shrink_(inverse_root(1 + launch.stage.precision * step_ * step_)) {}

  INANDOUT_FN V first_centre(int /*j*/, const V& x) const { return x * shrink_; }
  INANDOUT_FN V spread(int /*j*/, const V& /*misses*/, const V& /*squared_length*/) const {
    return step_ * shrink_;
  }
  INANDOUT_FN Verdict<V> judge(const V& gauge, const V& /*misses*/) const { return {gauge <= 1.0F, V(0)}; }
  INANDOUT_FN V gain(int /*j*/, const V& /*misses*/, const Verdict<V>& verdict) const { return verdict.gain; }

 private:
  float step_;
  float shrink_;
};

}  // namespace inandout::INANDOUT_BACK_END
