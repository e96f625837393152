// The billiard on the CPU.
#include "kernels/walks/billiard/tables.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walks/billiard/cpu.cpp"
#include "kernels/cpu/for_each_target.hpp"

HWY_BEFORE_NAMESPACE();
#include "kernels/walks/billiard/motion-inl.hpp"

namespace inandout::cpu::HWY_NAMESPACE {
namespace {

/// Whose slacks and speeds take a part of the first-level cache, and leave the rest to the Gram matrix.
constexpr int cached_facets = 1536;

/// Between trajectories the lanes are a group's chains, and the work is matrix products. During one the lanes
/// are facets, and a few chains take turns, so that one's pass hides the latency of another's hit.
template <bool curved, bool enclosed>
class TrajectoryGroup : public Group {
 public:
  TrajectoryGroup(const Launch& launch, const BilliardTables& tables, int first)
      : Group(launch, first),
        launch_(launch),
        tables_(tables),
        motion_(launch),
        velocities_(new_vector()),
        slopes_(new_vector()),
        ends_(new_vector()),
        slacks_(tables.stride),
        speeds_(tables.stride),
        loads_(curved ? tables.stride : 0),
        pushes_(tables.facets),
        hit_normals_(tables.gram == nullptr ? size() : 0),
        computed_rows_(tables.gram == nullptr ? tables.stride / Floats::lanes * product_rows<float> : 0) {}

  void run() {
    measure_slacks();
    if (curved && launch_.potential.uniform) measure_loads();
    std::uint64_t position = launch_.position;
    for (int draw = 0; draw < launch_.draws; ++draw) {
      for (int step = 0; step < launch_.steps; ++step) take_step(position++);
      record(draw);
    }
    for (int chain = 0; chain < group_size; ++chain) count(chain, counters_[chain]);
  }

 private:
  struct Moving : Trajectory<curved, enclosed> {
    int chain;
    int facet;  ///< the next to be hit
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

  /// Returns a bit for each chain that breaks a facet which trajectories leave out.
  HWY_NOINLINE unsigned check_the_rest() {
    Floats highest = 0.0F;
    for (int first = 0; first < tables_.checked; first += Floats::lanes)
      multiply(
          Scalars<float>{tables_.checked_panels + static_cast<std::size_t>(first) * size(), 1, Floats::lanes},
          Floats::lanes, floats_of(points()), size(),
          [&](int /*facet*/, const Floats& heights) HWY_ATTR { highest = maximum(highest, heights); });
    float gauges[group_size];
    highest.store(gauges);
    unsigned outside = 0;
    for (int chain = 0; chain < group_size; ++chain)
      outside |= static_cast<unsigned>(gauges[chain] > 1) << chain;
    return outside;
  }

  void measure_loads() {
    if (!launch_.potential.uniform) project(slopes_, loads_);
    for (int chain = 0; chain < group_size; ++chain) {
      float* load = row_of(loads_, chain);
      for (int i = 0; i < tables_.stride; i += Floats::lanes)
        (Floats::load(load + i) + motion_.precision() * Floats::load(tables_.offsets + i)).store(load + i);
    }
  }

  void take_step(std::uint64_t position) {
    if (curved && !launch_.potential.uniform) {
      fill_with_normals(position, second_vector_block, slopes_);
      for (int j = 0; j < size(); ++j) slopes_[j] = slope_given_auxiliary(launch_, j, point(j), slopes_[j]);
      measure_loads();
    }
    fill_with_normals(position, 0, velocities_);
    project(velocities_, speeds_);
    float times[group_size];
    motion_.trajectory_time(launch_.parameters.step, noise.uniform(position)).store(times);

    if (enclosed) slopes_ = points();
    const unsigned unfinished = travel(times);
    Vectors& starts = enclosed ? slopes_ : points();

    const auto whole = motion_.arc(Floats::load(times));
    multiply(Scalars<float>{tables_.normals, 1, round_up(size(), 4)}, size(), floats_of(pushes_),
             tables_.facets, [&](int j, const Floats& kicked) HWY_ATTR {
               ends_[j] = motion_.free_end(whole, starts[j], velocities_[j], slopes_[j]) - kicked;
             });
    points().swap(ends_);
    // Sent back first, as it is common and would otherwise cost a second product.
    const unsigned escaped = tables_.checked > 0 ? check_the_rest() : 0;
    if (escaped != 0) send_back(escaped);
    if (const unsigned rejected = (unfinished | measure_slacks()) & ~escaped; rejected != 0) {
      send_back(rejected);
      measure_slacks();
    }
  }

  void send_back(unsigned rejected) {
    for (int chain = 0; chain < group_size; ++chain) {
      if ((rejected >> chain & 1) == 0) continue;
      ++counters_[chain].rejections;
      for (int j = 0; j < size(); ++j)
        floats_of(points())[j * group_size + chain] = floats_of(ends_)[j * group_size + chain];
    }
  }

  /// Fills `pushes_`, and returns a bit for each chain that ran out of reflections.
  HWY_NOINLINE unsigned travel(float* times) {
    std::fill(floats_of(pushes_), floats_of(pushes_) + pushes_.size() * group_size, 0.0F);
    // As many chains at once as keep their slacks and speeds in the first-level cache or, without a Gram
    // matrix, as one product serves.
    const int capacity = tables_.gram == nullptr ? product_rows<float>
                                                 : std::clamp(cached_facets / tables_.stride, 2, group_size);
    const int limit = reflection_limit(launch_);
    Moving moving[group_size];
    int count = 0;
    int started = 0;
    unsigned unfinished = 0;
    for (;;) {
      for (; count < capacity && started < group_size; ++started) {
        Moving& own = moving[count++];
        own = {{limit, times[started], enclosure_of(started)}, started, 0};
        own.facet = sweep(own, tables_.offsets);
      }
      if (count == 0) return unfinished;

      for (int i = 0; i < count;) {
        Moving& own = moving[i];
        if (reach_wall(own)) {
          ++i;
          continue;
        }
        unfinished |= static_cast<unsigned>(own.is_rejected()) << own.chain;
        counters_[own.chain].queries += limit - own.reflections_left;
        if (enclosed) times[own.chain] = own.time_left;
        own = moving[--count];
      }
      if (HWY_UNLIKELY(tables_.gram == nullptr)) compute_gram_rows(moving, count);
      for (int i = 0; i < count; ++i) moving[i].facet = sweep(moving[i], gram_row(moving[i], i));
    }
  }

  HWY_INLINE bool reach_wall(Moving& own) {
    const int facet = own.facet;
    if (!own.reach_wall(motion_, launch_.stage.radius, row_of(slacks_, own.chain)[facet],
                        row_of(speeds_, own.chain)[facet], curved ? row_of(loads_, own.chain)[facet] : 0,
                        tables_.offsets[facet]))
      return false;
    if constexpr (enclosed) {
      const Trajectory<curved, enclosed> hit = own;
      const float* normal = normal_of(facet);
      float* z = floats_of(slopes_) + own.chain;
      float* v = floats_of(velocities_) + own.chain;
      for (int j = 0; j < size(); ++j) hit.follow(z[j * group_size], v[j * group_size], normal[j]);
    } else {
      floats_of(pushes_)[facet * group_size + own.chain] += own.push(motion_);
    }
    return true;
  }

  Enclosure enclosure_of(int chain) {
    Enclosure ball{0, 0, 0};
    for (int i = chain; enclosed && i < size() * group_size; i += group_size)
      ball.add_coordinate(floats_of(slopes_)[i], floats_of(velocities_)[i]);
    return ball;
  }

  HWY_INLINE const float* normal_of(int facet) const {
    return tables_.normals + static_cast<std::size_t>(facet) * round_up(size(), 4);
  }

  HWY_NOINLINE void compute_gram_rows(const Moving* trajectories, int count) {
    for (int i = 0; i < count; ++i)
      std::copy_n(normal_of(trajectories[i].facet), size(), floats_of(hit_normals_) + i * size());
    multiply_panels({floats_of(hit_normals_), size(), 1}, count, tables_.panels, size(), tables_.stride,
                    floats_of(computed_rows_));
  }

  /// How the next hit of the trajectory in this place changes each facet's speed.
  HWY_INLINE const float* gram_row(const Moving& trajectory, int place) {
    if (enclosed && trajectory.on_sphere) return tables_.offsets;
    if (HWY_UNLIKELY(tables_.gram == nullptr)) return row_of(computed_rows_, place);
    return tables_.gram + static_cast<std::size_t>(trajectory.facet) * tables_.stride;
  }

  /// The fused pass: advances every facet to the hit, reflects its speed, and returns the facet hit next.
  HWY_INLINE int sweep(const Moving& trajectory, const float* gram) {
    float* slacks = row_of(slacks_, trajectory.chain);
    float* speeds = row_of(speeds_, trajectory.chain);
    const float* loads = curved ? row_of(loads_, trajectory.chain) : nullptr;
    const Motion<curved> motion = motion_;
    const Trajectory<curved, enclosed> hit = trajectory;
    const int stride = tables_.stride;

    int best_key = 0;
    int best_start = 0;
    for (int start = 0; start < stride; start += facet_index_mask + 1) {
      Ints keys(0);
      Words indices = Words::counting_from(0);
      for (int i = start, end = std::min(stride, start + facet_index_mask + 1); i < end; i += Floats::lanes) {
        Floats slack = Floats::load(slacks + i);
        Floats speed = Floats::load(speeds + i);
        const Floats load = curved ? Floats::load(loads + i) : Floats(0);
        const Floats rate = hit.pass(motion, slack, speed, load, Floats::load(gram + i));
        slack.store(slacks + i);
        speed.store(speeds + i);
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
  const BilliardTables tables_;
  Motion<curved> motion_;
  Vectors velocities_, slopes_,
      ends_;                         ///< a pack for each coordinate; in a ball, `slopes_` is the moving point
  Vectors slacks_, speeds_, loads_;  ///< a row of facets for each chain
  Vectors pushes_;  ///< for each facet, how far its reflections push the end along its normal
  Vectors hit_normals_, computed_rows_;  ///< only without a Gram matrix
  Counters counters_[group_size];
};

HWY_NOINLINE void run_group(const Launch& launch, const BilliardTables& tables, int first) {
  if (launch.curved()) return TrajectoryGroup<true, false>(launch, tables, first).run();
  if (launch.stage.enclosed()) return TrajectoryGroup<false, true>(launch, tables, first).run();
  TrajectoryGroup<false, false>(launch, tables, first).run();
}

class BilliardWalker final : public Walker {
 public:
  BilliardWalker(const Problem& whole, const FacetSplit& split) : mirror_(split.followed(whole), split) {}

  void run(const Launch& launch) override {
    for_each_group(launch.chains, group_size, true,
                   [&](int first) { run_group(launch, mirror_.view(), first); });
  }

 private:
  BilliardMirror<HostMemory> mirror_;
};

std::unique_ptr<Walker> billiard_walker(const Problem& whole, const FacetSplit& split) {
  return std::make_unique<BilliardWalker>(whole, split);
}

}  // namespace
}  // namespace inandout::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inandout::cpu {

HWY_EXPORT(billiard_walker);
std::unique_ptr<Walker> make_split_billiard(const Problem& whole, const FacetSplit& split) {
  return HWY_DYNAMIC_DISPATCH(billiard_walker)(whole, split);
}

std::unique_ptr<Walker> make_billiard_walker(const Problem& problem) {
  return make_split_billiard(problem, split_facets(problem));
}

}  // namespace inandout::cpu
#endif
