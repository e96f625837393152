// The billiard on the CPU. Included by kernels.cpp.

namespace inandout::cpu::HWY_NAMESPACE {

/// Between trajectories the lanes are a group's chains, and the work is matrix products. During a trajectory
/// the lanes are facets, and a few chains take turns, so that one's pass hides the latency of another's hit.
/// Inside a ball, the point and velocity are followed through every hit, as the sphere's normal depends on
/// them.
template <bool curved, bool enclosed>
class TrajectoryGroup : public Group {
 public:
  TrajectoryGroup(const Launch& launch, const TrajectoryTables& tables, int first)
      : Group(launch, first),
        launch_(launch),
        tables_(tables),
        motion_(launch),
        velocities_(new_vector()),
        slopes_(new_vector()),
        ends_(new_vector()),
        slacks_(tables.stride),
        speeds_(tables.stride),
        pulls_(curved ? tables.stride : 0),
        kicks_(tables.facets),
        hit_normals_(tables.gram == nullptr ? size() : 0),
        computed_rows_(tables.gram == nullptr ? tables.stride / Floats::lanes * product_rows<float> : 0) {}

  void run() {
    measure_slacks();
    if (curved && launch_.potential.uniform) measure_pulls();
    std::uint64_t position = launch_.position;
    for (int draw = 0; draw < launch_.draws; ++draw) {
      for (int step = 0; step < launch_.steps; ++step) take_step(position++);
      record(draw);
    }
    for (int chain = 0; chain < group_size; ++chain) count(chain, counters_[chain]);
  }

 private:
  struct Trajectory {
    int chain;
    int facet;  ///< the next to be hit
    int reflections_left;
    float time_left;
    Arc<float> arc;  ///< up to that hit
    float kick;      ///< twice the speed at that hit
    Enclosure ball;
    bool on_sphere;
  };

  float* row_of(Vectors& table, int chain) {
    return floats_of(table) + static_cast<std::size_t>(chain) * tables_.stride;
  }

  void project(Vectors& vectors, Vectors& out) {
    multiply_panels({floats_of(vectors), 1, group_size}, group_size, tables_.panels, size(), tables_.stride,
                    floats_of(out));
  }

  /// Returns a bit for each chain that is outside.
  unsigned measure_slacks() {
    project(points(), slacks_);
    unsigned outside = 0;
    for (int chain = 0; chain < group_size; ++chain) {
      float* slack = row_of(slacks_, chain);
      Words signs(0);
      for (int i = 0; i < tables_.stride; i += Floats::lanes) {
        const Floats value = Floats::load(tables_.offsets + i) - Floats::load(slack + i);
        value.store(slack + i);
        signs = maximum(signs, value.bits_as<std::uint32_t>());
      }
      // As a word, a negative or NaN slack is above infinity.
      outside |= static_cast<unsigned>(signs.largest() > 0x7f800000U) << chain;
    }
    return outside;
  }

  void measure_pulls() {
    if (!launch_.potential.uniform) project(slopes_, pulls_);
    for (int chain = 0; chain < group_size; ++chain) {
      float* pull = row_of(pulls_, chain);
      for (int i = 0; i < tables_.stride; i += Floats::lanes)
        (Floats::load(pull + i) + motion_.precision() * Floats::load(tables_.offsets + i)).store(pull + i);
    }
  }

  void take_step(std::uint64_t position) {
    if (curved && !launch_.potential.uniform) {
      fill_with_normals(position, second_vector_block, slopes_);
      for (int j = 0; j < size(); ++j) slopes_[j] = slope_given_auxiliary(launch_, j, point(j), slopes_[j]);
      measure_pulls();
    }
    fill_with_normals(position, 0, velocities_);
    project(velocities_, speeds_);
    float times[group_size];
    motion_.trajectory_time(launch_.parameters.step, noise.uniform(position)).store(times);

    if (enclosed) slopes_ = points();
    const unsigned unfinished = fly(times);
    Vectors& starts = enclosed ? slopes_ : points();

    const auto whole = motion_.arc(Floats::load(times));
    multiply(Scalars<float>{tables_.normals, 1, round_up(size(), 4)}, size(), floats_of(kicks_),
             tables_.facets, [&](int j, const Floats& kicked) HWY_ATTR {
               ends_[j] = motion_.free_end(whole, starts[j], velocities_[j], slopes_[j]) - kicked;
             });
    points().swap(ends_);
    if (const unsigned refused = unfinished | measure_slacks(); refused != 0) send_back(refused);
  }

  void send_back(unsigned refused) {
    for (int chain = 0; chain < group_size; ++chain) {
      if ((refused >> chain & 1) == 0) continue;
      ++counters_[chain].rejections;
      for (int j = 0; j < size(); ++j)
        floats_of(points())[j * group_size + chain] = floats_of(ends_)[j * group_size + chain];
    }
    measure_slacks();
  }

  /// Fills `kicks_`, and returns a bit for each chain that ran out of reflections.
  HWY_NOINLINE unsigned fly(float* times) {
    std::fill(floats_of(kicks_), floats_of(kicks_) + kicks_.size() * group_size, 0.0F);
    // As many chains in the air as keep their slacks and speeds in the first-level cache or, without a Gram
    // matrix, as one product serves.
    const int capacity =
        tables_.gram == nullptr ? product_rows<float> : std::clamp(1536 / tables_.stride, 2, group_size);
    const int limit = reflection_limit(launch_);
    Trajectory trajectories[group_size];
    int airborne = 0;
    int launched = 0;
    unsigned unfinished = 0;
    for (;;) {
      for (; airborne < capacity && launched < group_size; ++launched) {
        Trajectory& trajectory = trajectories[airborne++];
        trajectory = {launched, 0, limit, times[launched], {0, 0, 1}, 0, enclosure_of(launched), false};
        trajectory.facet = sweep(trajectory, tables_.offsets);
      }
      if (airborne == 0) return unfinished;

      for (int i = 0; i < airborne;) {
        Trajectory& trajectory = trajectories[i];
        if (trajectory.reflections_left > 0 &&
            (enclosed ? reach_facet_or_sphere(trajectory) : reach_facet(trajectory))) {
          ++i;
          continue;
        }
        unfinished |= static_cast<unsigned>(trajectory.reflections_left == 0) << trajectory.chain;
        counters_[trajectory.chain].queries += limit - trajectory.reflections_left;
        if (enclosed) times[trajectory.chain] = trajectory.time_left;
        trajectory = trajectories[--airborne];
      }
      if (HWY_UNLIKELY(tables_.gram == nullptr)) compute_gram_rows(trajectories, airborne);
      for (int i = 0; i < airborne; ++i)
        trajectories[i].facet = sweep(trajectories[i], gram_row(trajectories[i], i));
    }
  }

  /// Moves the trajectory's clock to its next hit, or returns false if time runs out first.
  HWY_INLINE bool reach_facet(Trajectory& trajectory) {
    float slack = row_of(slacks_, trajectory.chain)[trajectory.facet];
    float speed = row_of(speeds_, trajectory.chain)[trajectory.facet];
    const float pull = curved ? row_of(pulls_, trajectory.chain)[trajectory.facet] : 0;
    float tau = 0;
    if (!motion_.hits(slack, speed, pull, trajectory.time_left, tau)) return false;
    trajectory.arc = motion_.arc(tau);
    motion_.advance(trajectory.arc, slack, speed, pull);
    trajectory.kick = 2 * speed;
    trajectory.time_left = motion_.after(trajectory.time_left, tau);
    --trajectory.reflections_left;
    floats_of(kicks_)[trajectory.facet * group_size + trajectory.chain] +=
        trajectory.kick * motion_.arc(trajectory.time_left).sine;
    return true;
  }

  Enclosure enclosure_of(int chain) {
    Enclosure ball{0, 0, 0};
    for (int i = chain; enclosed && i < size() * group_size; i += group_size) {
      const float z = floats_of(slopes_)[i];
      const float v = floats_of(velocities_)[i];
      ball = {ball.squared_norm + z * z, ball.outward + z * v, ball.squared_speed + v * v};
    }
    return ball;
  }

  HWY_INLINE bool reach_facet_or_sphere(Trajectory& trajectory) {
    const float speed = row_of(speeds_, trajectory.chain)[trajectory.facet];
    const float to_sphere = trajectory.ball.time_to_hit(launch_.stage.radius);
    float tau = 0;
    trajectory.on_sphere = !motion_.hits(row_of(slacks_, trajectory.chain)[trajectory.facet], speed, 0,
                                         minimum(to_sphere, trajectory.time_left), tau);
    if (trajectory.on_sphere && !(to_sphere < trajectory.time_left)) return false;
    if (trajectory.on_sphere) tau = to_sphere;
    trajectory.ball.advance(tau);
    trajectory.kick = trajectory.on_sphere ? trajectory.ball.reflect_off_sphere() : 2 * speed;
    if (!trajectory.on_sphere)
      trajectory.ball.reflect_off_facet(trajectory.kick, tables_.offsets[trajectory.facet]);
    trajectory.arc = motion_.arc(tau);
    trajectory.time_left -= tau;
    --trajectory.reflections_left;

    const float* normal = normal_of(trajectory.facet);
    float* z = floats_of(slopes_) + trajectory.chain;
    float* v = floats_of(velocities_) + trajectory.chain;
    const float along_point = trajectory.on_sphere ? trajectory.kick : 0;
    const float along_normal = trajectory.kick - along_point;
    for (int j = 0; j < size(); ++j, z += group_size, v += group_size) {
      *z += tau * *v;
      *v -= along_point * *z + along_normal * normal[j];
    }
    return true;
  }

  HWY_INLINE const float* normal_of(int facet) const {
    return tables_.normals + static_cast<std::size_t>(facet) * round_up(size(), 4);
  }

  HWY_NOINLINE void compute_gram_rows(const Trajectory* trajectories, int count) {
    for (int i = 0; i < count; ++i)
      std::copy_n(normal_of(trajectories[i].facet), size(), floats_of(hit_normals_) + i * size());
    multiply_panels({floats_of(hit_normals_), size(), 1}, count, tables_.panels, size(), tables_.stride,
                    floats_of(computed_rows_));
  }

  /// How the next hit of the trajectory in this place changes each facet's speed.
  HWY_INLINE const float* gram_row(const Trajectory& trajectory, int place) {
    if (enclosed && trajectory.on_sphere) return tables_.offsets;
    if (HWY_UNLIKELY(tables_.gram == nullptr)) return row_of(computed_rows_, place);
    return tables_.gram + static_cast<std::size_t>(trajectory.facet) * tables_.stride;
  }

  /// The fused pass: advances every facet to the hit, reflects its speed, and returns the facet hit next.
  HWY_INLINE int sweep(const Trajectory& trajectory, const float* gram) {
    float* slacks = row_of(slacks_, trajectory.chain);
    float* speeds = row_of(speeds_, trajectory.chain);
    const float* pulls = curved ? row_of(pulls_, trajectory.chain) : nullptr;
    const Motion<curved> motion = motion_;
    const Arc<float> arc = trajectory.arc;
    const float kick = trajectory.kick;
    const int stride = tables_.stride;

    int best_key = 0;
    int best_start = 0;
    for (int start = 0; start < stride; start += facet_index_mask + 1) {
      Ints keys(0);
      Words indices = Words::counting_from(0);
      for (int i = start, end = std::min(stride, start + facet_index_mask + 1); i < end; i += Floats::lanes) {
        Floats slack = Floats::load(slacks + i);
        Floats speed = Floats::load(speeds + i);
        const Floats pull = curved ? Floats::load(pulls + i) : Floats(0);
        motion.advance(arc, slack, speed, pull);
        speed -= kick * Floats::load(gram + i);
        if (enclosed && trajectory.on_sphere) speed += kick * slack;
        slack.store(slacks + i);
        speed.store(speeds + i);
        const Floats rate = motion.rate(slack, speed, pull);
        keys = maximum(
            keys,
            merge_bits(facet_index_mask, indices, rate.bits_as<std::uint32_t>()).bits_as<std::int32_t>());
        indices = indices + Floats::lanes;
      }
      const int key = keys.largest();
      best_start = key > best_key ? start : best_start;
      best_key = std::max(key, best_key);
    }
    return best_start + (best_key & facet_index_mask);
  }

  const Launch& launch_;
  const TrajectoryTables tables_;
  Motion<curved> motion_;
  Vectors velocities_, slopes_,
      ends_;                         ///< a pack for each coordinate; in a ball, `slopes_` is the moving point
  Vectors slacks_, speeds_, pulls_;  ///< a row of facets for each chain
  Vectors kicks_;  ///< for each facet, how far its reflections push the end along its normal
  Vectors hit_normals_, computed_rows_;  ///< only without a Gram matrix
  Counters counters_[group_size];
};

void run_trajectory_group(const Launch& launch, const TrajectoryTables& tables, int first) {
  if (launch.curved()) return TrajectoryGroup<true, false>(launch, tables, first).run();
  if (launch.stage.enclosed()) return TrajectoryGroup<false, true>(launch, tables, first).run();
  TrajectoryGroup<false, false>(launch, tables, first).run();
}

}  // namespace inandout::cpu::HWY_NAMESPACE
