// The billiard's mathematics; see kernels/walks/shared/noise-inl.hpp for the conventions.

namespace inandout::INANDOUT_BACK_END {

/// A facet's index shares a word with its approximate rate, so that one maximum finds both.
inline constexpr int facet_index_bits = 10;
inline constexpr int facet_index_mask = (1 << facet_index_bits) - 1;

/// The motion over a stretch of time t, for frequency w: sin(wt) / w, (1 - cos(wt)) / w^2 and cos(wt).
template <class T>
struct Arc {
  T sine;
  T versine;
  T cosine;
};

/// Reflective Hamiltonian motion under the force -a z - g, solved exactly (Pakman and Paninski 2014).
/// Without force it is the billiard (Gryazina and Polyak 2014).
///
/// A facet is tracked by its slack s, its speed u = normal . velocity and its load B = a offset + normal . g,
/// which is the acceleration away from the facet of a point on it.
/// Time is measured as tau = (2 / w) tan(w t / 2) with w^2 = a, which makes the motion rational:
/// the facet is hit at 1 / tau = (u + sqrt(u^2 - s (2 B - a s))) / (2 s).
template <bool curved>
class Motion {
 public:
  INANDOUT_FN explicit Motion(const Launch& launch)
      : a_(launch.potential.top_precision + launch.stage.precision) {}

  INANDOUT_FN float precision() const { return a_; }

  /// Jittered against resonance, and held near a quarter period, past which a path starts to undo itself.
  template <class V>
  INANDOUT_FN V trajectory_time(float mean, const V& uniform) const {
    return (0.6F + 0.8F * uniform) * (curved ? inverse_root(1 / (mean * mean) + a_ / 4) : mean);
  }

  template <class V>
  INANDOUT_FN Arc<V> arc(const V& tau) const {
    if constexpr (!curved) return {tau, 0.0F, 1.0F};
    const V sine = tau * reciprocal_exact(1.0F + a_ / 4 * tau * tau);
    const V versine = 0.5F * sine * tau;
    return {sine, versine, 1.0F - a_ * versine};
  }

  /// The time left once `tau` has passed.
  INANDOUT_FN float after(float left, float tau) const {
    return curved ? (left - tau) * reciprocal_exact(1 + a_ / 4 * left * tau) : left - tau;
  }

  template <class V>
  INANDOUT_FN void advance(const Arc<float>& arc, V& slack, V& speed, const V& load) const {
    if constexpr (curved) {
      const V force = a_ * slack - load;
      slack -= arc.sine * speed + arc.versine * force;
      speed = arc.cosine * speed + arc.sine * force;
    } else {
      slack = multiply_add(V(-arc.sine), speed, slack);
    }
  }

  /// A coordinate at the end of the arc, had there been no reflection.
  template <class V>
  INANDOUT_FN V free_end(const Arc<V>& arc, const V& point, const V& velocity, const V& slope) const {
    if constexpr (curved) return arc.cosine * point + arc.sine * velocity - arc.versine * slope;
    return point + arc.sine * velocity;
  }

  /// About 1 / tau to the facet, and not positive where it is not hit.
  template <class V>
  INANDOUT_FN V rate(const V& slack, const V& speed, const V& load) const {
    V above;
    V below;
    exact_rate(slack, speed, load, above, below);
    return above * reciprocal(below);
  }

  /// Whether the facet is hit before `left`, and if so at which `tau`.
  INANDOUT_FN bool hits(float slack, float speed, float load, float left, float& tau) const {
    float above = 0;
    float below = 0;
    exact_rate(slack, speed, load, above, below);
    tau = below / above;
    return below < left * above;
  }

 private:
  /// 1 / tau as a fraction whose `below` is positive. A returned pair would pass through memory on the CPU.
  template <class V>
  INANDOUT_FN void exact_rate(const V& slack, const V& speed, const V& load, V& above, V& below) const {
    // Where two facets are hit almost together, the slack of the second can be just below 0.
    const V gap = maximum(slack, V(1e-20F));
    if constexpr (curved) {
      const V bend = a_ * gap - 2.0F * load;
      const V discriminant = speed * speed + gap * bend;
      const V sum = absolute(speed) + square_root(maximum(discriminant, V(1e-30F)));
      // Leaving the facet, the usual form of the root would cancel.
      const auto closing = speed > 0.0F;
      above = select(discriminant > 0.0F, select(closing, sum, bend), V(0));
      below = 2.0F * select(closing, gap, sum);
    } else {
      above = speed;
      below = gap;
    }
  }

  float a_;
};

/// A ball that cuts the body, for straight trajectories. It follows |z|^2, z . v and |v|^2.
struct Enclosure {
  float squared_norm;
  float outward;
  float squared_speed;

  INANDOUT_FN void add_coordinate(float z, float v) {
    squared_norm += z * z;
    outward += z * v;
    squared_speed += v * v;
  }

  INANDOUT_FN float time_to_hit(float radius) const {
    const float room = maximum(radius * radius - squared_norm, 0.0F);
    return (square_root(outward * outward + squared_speed * room) - outward) *
           reciprocal_exact(squared_speed);
  }

  INANDOUT_FN void advance(float time) {
    squared_norm += time * (2 * outward + time * squared_speed);
    outward += time * squared_speed;
  }

  INANDOUT_FN void reflect_off_facet(float kick, float offset) { outward -= kick * offset; }

  /// Returns k, for which the velocity loses k z, and so a facet's speed loses k (offset - slack).
  INANDOUT_FN float reflect_off_sphere() {
    outward = -outward;
    return -2 * outward * reciprocal_exact(squared_norm);
  }
};

/// A trajectory with more reflections than this is rejected. Its reverse has as many, so the law is kept.
INANDOUT_FN int reflection_limit(const Launch& launch) {
  return static_cast<int>(minimum(
      64.0F * static_cast<float>(launch.dimension + 16) * maximum(launch.parameters.step, 1.0F), 1e9F));
}

/// One chain's way from wall to wall. A back end alternates two calls: `pass` over all the facets, to find
/// the one with the highest rate, and `reach_wall` with that one.
template <bool curved, bool enclosed>
struct Trajectory {
  int reflections_left;
  float time_left;
  Enclosure ball;
  Arc<float> arc{0, 0, 1};  ///< up to the next hit
  float kick = 0;           ///< the multiple of the normal that the velocity loses there
  bool on_sphere = false;

  /// Carries a facet to the hit, reflects its speed, and returns its rate. `gram` is its normal's product
  /// with that of the facet hit or, on the sphere, its offset.
  template <class V>
  INANDOUT_FN V pass(const Motion<curved>& motion, V& slack, V& speed, const V& load, const V& gram) const {
    motion.advance(arc, slack, speed, load);
    speed = multiply_add(V(-kick), gram, speed);
    if (enclosed && on_sphere) speed += kick * slack;
    return motion.rate(slack, speed, load);
  }

  /// Moves the clock to the hit on this facet or the sphere. False where the trajectory ends first.
  INANDOUT_FN bool reach_wall(const Motion<curved>& motion, float radius, float slack, float speed,
                              float load, float offset) {
    const float limit = enclosed ? minimum(ball.time_to_hit(radius), time_left) : time_left;
    float tau = 0;
    const bool hit = motion.hits(slack, speed, load, limit, tau);
    if (!(hit || (enclosed && limit < time_left)) || is_rejected()) return false;
    if (enclosed && !hit) tau = limit;
    arc = motion.arc(tau);
    motion.advance(arc, slack, speed, load);
    kick = 2 * speed;
    if constexpr (enclosed) {
      on_sphere = !hit;
      ball.advance(tau);
      if (on_sphere) kick = ball.reflect_off_sphere();
      if (!on_sphere) ball.reflect_off_facet(kick, offset);
    }
    time_left = motion.after(time_left, tau);
    --reflections_left;
    return true;
  }

  INANDOUT_FN bool is_rejected() const { return reflections_left == 0; }

  /// How far the hit pushes the trajectory's end against the facet's normal.
  INANDOUT_FN float push(const Motion<curved>& motion) const { return kick * motion.arc(time_left).sine; }

  /// The sphere's normal depends on the point, so inside a ball each coordinate is followed through every
  /// hit.
  INANDOUT_FN void follow(float& point, float& velocity, float normal) const {
    point += arc.sine * velocity;
    velocity -= kick * (on_sphere ? point : normal);
  }
};

/// Exact motion needs the same precision a in every coordinate. Each step therefore draws an auxiliary
/// y ~ N(D z, D), where D is the coordinate's shortfall from a. Given y, z has precision a and slope g - y.
template <class V>
INANDOUT_FN V slope_given_auxiliary(const Launch& launch, int j, const V& point, const V& normal) {
  const float shortfall = launch.potential.top_precision - launch.potential.precision[j];
  return launch.stage.slope * launch.potential.slope[j] - shortfall * point - square_root(shortfall) * normal;
}

}  // namespace inandout::INANDOUT_BACK_END
