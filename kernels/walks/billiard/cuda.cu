// The billiard: a warp to a chain, with four facets in each lane at a time.
#include "kernels/cuda/runtime.cuh"
#include "kernels/walks/billiard/fours.cuh"
#include "kernels/walks/billiard/motion-inl.hpp"
#include "kernels/walks/billiard/tables.hpp"

namespace inandout::cuda {
namespace {

constexpr int block_size = 128;
constexpr int panel_width = DeviceMemory::panel_width<float>;
static_assert(panel_width == 4 * warp_size);

/// The floats that one chain works in: slacks, speeds, pushes and loads; then point, velocity and slope.
constexpr int floats_per_chain(const Launch& launch, const BilliardTables& tables) {
  return (launch.curved() ? 4 : 3) * tables.stride +
         (launch.curved() ? 3 : 2) * round_up(launch.dimension, normals_per_block);
}

/// `large` is for bodies whose state is in global memory: they may have more facets than an index holds,
/// no Gram matrix, and an enclosing ball.
template <bool curved, bool large>
class WarpChain {
 public:
  INANDOUT_FN WarpChain(const Launch& launch, const BilliardTables& tables, int chain, float* state)
      : launch_(launch),
        tables_(tables),
        motion_(launch),
        noise_(launch.stream, chain),
        chain_(chain),
        lane_(static_cast<int>(threadIdx.x % warp_size)),
        length_(round_up(launch.dimension, normals_per_block)),
        slacks_(pinned<large>(state)),
        speeds_(pinned<large>(slacks_ + tables.stride)),
        pushes_(pinned<large>(speeds_ + tables.stride)),
        loads_(pushes_ + tables.stride),
        point_(pinned<large>(loads_ + (curved ? tables.stride : 0))),
        velocity_(pinned<large>(point_ + length_)),
        slope_(velocity_ + length_),
        own_slacks_(pinned<large>(slacks_ + 4 * lane_)),
        own_speeds_(pinned<large>(speeds_ + 4 * lane_)),
        facets_left_(tables.stride - 4 * lane_) {}

  /// One product serves two ends: it checks where a step ended, and sets up the next.
  INANDOUT_FN void run() {
    const int steps = launch_.steps * launch_.draws;
    Counters counters;
    bool unchecked = false;
    recall_point();
    for (int step = 0;;) {
      draw_velocity(launch_.position + step);
      if ((unchecked && breaks_the_rest()) || (project() && unchecked)) {
        ++counters.rejections;
        recall_point();
        unchecked = false;
        continue;
      }
      keep_point(step);
      if (step == steps) break;
      const float time =
          motion_.trajectory_time(launch_.parameters.step, noise_.uniform(launch_.position + step));
      unchecked = large && !curved && launch_.stage.enclosed() ? travel < large && !curved > (time, counters)
                                                               : travel<false>(time, counters);
      ++step;
    }
    if (lane_ == 0) launch_.counters[chain_] = launch_.counters[chain_] + counters;
  }

 private:
  static constexpr int panels_unrolled = large ? 1 : (facet_index_mask + 1) / panel_width;

  INANDOUT_FN float* kept_point() const {
    return launch_.points + static_cast<std::size_t>(chain_) * launch_.dimension;
  }

  INANDOUT_FN void recall_point() {
    for (int j = lane_; j < length_; j += warp_size) point_[j] = j < launch_.dimension ? kept_point()[j] : 0;
    __syncwarp();
  }

  INANDOUT_FN void keep_point(int steps_done) {
    const bool ends_draw = steps_done > 0 && steps_done % launch_.steps == 0;
    for (int j = lane_; j < launch_.dimension; j += warp_size) {
      kept_point()[j] = point_[j];
      if (ends_draw) record_coordinate(launch_, steps_done / launch_.steps - 1, chain_, j, point_[j]);
    }
  }

  INANDOUT_FN void draw_velocity(std::uint64_t position) {
    for (int first = lane_ * normals_per_block; first < length_; first += warp_size * normals_per_block) {
      noise_.normals(position, first / normals_per_block, velocity_ + first);
      if constexpr (curved) {
        float normals[normals_per_block] = {};
        if (!launch_.potential.uniform)
          noise_.normals(position, second_vector_block + first / normals_per_block, normals);
        INANDOUT_UNROLL
        for (int i = 0; i < normals_per_block; ++i)
          slope_[first + i] = slope_given_auxiliary(launch_, first + i, point_[first + i], normals[i]);
      }
    }
    __syncwarp();
  }

  /// Calls use(j, k, column) with this lane's four entries of column j + k of the panels from facet `first`
  /// on. j is a multiple of 4, so that `use` can load four coordinates at once.
  template <class Use>
  INANDOUT_FN void for_each_column(const float* panels, int first, Use use) const {
    const float* column =
        panels + static_cast<std::size_t>(first - 4 * lane_) * launch_.dimension + 4 * lane_;
    int j = 0;
#pragma unroll 2
    for (; j + 4 <= launch_.dimension; j += 4, column += 4 * panel_width) {
      INANDOUT_UNROLL
      for (int k = 0; k < 4; ++k) use(j, k, four_from_table(column + k * panel_width));
    }
    INANDOUT_UNROLL
    for (int k = 0; k < 3; ++k)
      if (j + k < launch_.dimension) use(j, k, four_from_table(column + k * panel_width));
  }

  /// Sets every facet's slack, speed and load, and returns whether the point is outside.
  INANDOUT_FN bool project() {
    bool outside = false;
    for (int first = 4 * lane_; first < tables_.stride; first += panel_width) {
      Four offset = four_from_table(tables_.offsets + first);
      Four height = {};
      Four speed = {};
      Four load = {};
      Four point;
      Four velocity;
      Four slope;
      for_each_column(tables_.panels, first, [&](int j, int k, Four column) {
        if (k == 0) {
          point = four_at(point_ + j);
          velocity = four_at(velocity_ + j);
          if constexpr (curved) slope = four_at(slope_ + j);
        }
        INANDOUT_UNROLL
        for (int i = 0; i < 4; ++i) {
          height[i] += column[i] * point[k];
          speed[i] += column[i] * velocity[k];
          if constexpr (curved) load[i] += column[i] * slope[k];
        }
      });
      Four slack;
      INANDOUT_UNROLL
      for (int i = 0; i < 4; ++i) {
        slack[i] = offset[i] - height[i];
        load[i] += motion_.precision() * offset[i];
        outside |= !(slack[i] >= 0);
      }
      four_at(slacks_ + first) = slack;
      four_at(speeds_ + first) = speed;
      four_at(pushes_ + first) = {};
      if constexpr (curved) four_at(loads_ + first) = load;
    }
    __syncwarp();
    return any(outside);
  }

  /// Whether the point breaks a facet that trajectories leave out.
  INANDOUT_FN bool breaks_the_rest() const {
    float gauge = 0;
    for (int first = 4 * lane_; first < tables_.checked; first += panel_width) {
      Four height = {};
      Four point;
      for_each_column(tables_.checked_panels, first, [&](int j, int k, Four column) {
        if (k == 0) point = four_at(point_ + j);
        INANDOUT_UNROLL
        for (int i = 0; i < 4; ++i) height[i] += column[i] * point[k];
      });
      INANDOUT_UNROLL
      for (int i = 0; i < 4; ++i) gauge = fmaxf(gauge, height[i]);
    }
    return any(gauge > 1);
  }

  /// Returns whether the point moved.
  template <bool enclosed>
  INANDOUT_FN bool travel(float time, Counters& counters) {
    const int limit = reflection_limit(launch_);
    Trajectory<curved, enclosed> trajectory{limit, time, {0, 0, 0}};
    for (int j = 0; enclosed && j < launch_.dimension; ++j)
      trajectory.ball.add_coordinate(point_[j], velocity_[j]);
    for (int facet = 0;;) {
      facet = sweep(trajectory, facet);
      if (!trajectory.reach_wall(motion_, launch_.stage.radius, slacks_[facet], speeds_[facet],
                                 curved ? loads_[facet] : 0, enclosed ? tables_.offsets[facet] : 0))
        break;
      for (int j = lane_; enclosed && j < launch_.dimension; j += warp_size)
        trajectory.follow(point_[j], velocity_[j], normal_of(facet)[j]);
      if (!enclosed && lane_ == 0) pushes_[facet] += trajectory.push(motion_);
      __syncwarp();
    }
    counters.queries += limit - trajectory.reflections_left;
    if (trajectory.is_rejected()) {
      ++counters.rejections;
      if (enclosed) recall_point();
      return false;
    }
    land(motion_.arc(enclosed ? trajectory.time_left : time));
    return true;
  }

  INANDOUT_FN const float* normal_of(int facet) const {
    return tables_.normals + static_cast<std::size_t>(facet) * round_up(launch_.dimension, 4);
  }

  INANDOUT_FN Four computed_gram_entries(int facet, int first) const {
    Four products = {};
    for_each_column(tables_.panels, first, [&](int j, int k, Four column) {
      INANDOUT_UNROLL
      for (int i = 0; i < 4; ++i) products[i] += column[i] * normal_of(facet)[j + k];
    });
    return products;
  }

  /// Advances this lane's four facets in one panel, and returns the best of their rates, marked with its
  /// place. `gram` holds their products with the facet that is hit.
  template <bool enclosed>
  INANDOUT_FN float sweep_four(const Trajectory<curved, enclosed>& trajectory, Four gram, int panel_start) {
    Four& stored_slack = four_at(own_slacks_ + panel_start);
    Four& stored_speed = four_at(own_speeds_ + panel_start);
    Four slack = stored_slack;
    Four speed = stored_speed;
    Four load = curved ? four_at(loads_ + 4 * lane_ + panel_start) : Four{};
    Four rates;
    INANDOUT_UNROLL
    for (int i = 0; i < 4; ++i) rates[i] = trajectory.pass(motion_, slack[i], speed[i], load[i], gram[i]);
    stored_slack = slack;
    stored_speed = speed;
    const float best =
        fmaxf(fmaxf(marked<0>(rates), marked<1>(rates)), fmaxf(marked<2>(rates), marked<3>(rates)));
    return with_bits<facet_index_mask - 3>(best, (panel_start & facet_index_mask) + 4 * lane_);
  }

  /// The fused pass: advances every facet to the hit on `facet`, reflects its speed, and returns the next
  /// hit.
  template <bool enclosed>
  INANDOUT_FN int sweep(const Trajectory<curved, enclosed>& trajectory, int facet) {
    const bool on_sphere = enclosed && trajectory.on_sphere;
    const float* row = on_sphere ? tables_.offsets : tables_.gram;
    const bool computed = large && row == nullptr;
    if (!computed) row += 4 * lane_;
    if (!computed && !on_sphere) row = row_of(row, facet, tables_.stride);
    int best_key = 0;
    int best_start = 0;
    int start = 0;
    do {
      float best = 0;
#pragma unroll panels_unrolled
      for (int panel = start; panel <= start + facet_index_mask; panel += panel_width) {
        if (panel >= facets_left_) break;
        const Four gram =
            computed ? computed_gram_entries(facet, panel + 4 * lane_) : four_from_table(row + panel);
        best = fmaxf(best, sweep_four(trajectory, gram, panel));
      }
      const int key = warp_max(__float_as_int(best));
      best_start = large && key > best_key ? start : best_start;
      best_key = large ? max(key, best_key) : key;
      start += facet_index_mask + 1;
    } while (large && start < tables_.stride);
    __syncwarp();
    return best_start + (best_key & facet_index_mask);
  }

  /// Moves the point to the end of the trajectory, visiting only the facets that were hit.
  INANDOUT_FN void land(const Arc<float>& whole) {
    for (int start = 0; start < launch_.dimension; start += panel_width) {
      const int first = start + 4 * lane_;
      const bool mine = first < launch_.dimension;
      Four kicked = {};
      for (int base = 0; base < tables_.facets; base += warp_size) {
        const float own_push = base + lane_ < tables_.facets ? pushes_[base + lane_] : 0;
        const float* normals = normal_of(base) + (mine ? first : 0);
        for (unsigned hit = __ballot_sync(whole_warp, own_push != 0); hit != 0;) {
          const unsigned facet = 31 - __clz(static_cast<int>(hit));
          hit ^= 1U << facet;
          const float push = __shfl_sync(whole_warp, own_push, static_cast<int>(facet));
          Four normal = four_from_table(row_of(normals, facet, round_up(launch_.dimension, 4)));
          INANDOUT_UNROLL
          for (int i = 0; i < 4; ++i) kicked[i] += push * normal[i];
        }
      }
      INANDOUT_UNROLL
      for (int i = 0; i < 4; ++i)
        if (const int j = first + i; j < launch_.dimension)
          point_[j] = motion_.free_end(whole, point_[j], velocity_[j], curved ? slope_[j] : 0) - kicked[i];
    }
    __syncwarp();
  }

  const Launch& launch_;
  const BilliardTables& tables_;
  const Motion<curved> motion_;
  const ChainNoise noise_;
  const int chain_;
  const int lane_;
  const int length_;
  float *slacks_, *speeds_, *pushes_, *loads_;
  float *point_, *velocity_, *slope_;
  float *own_slacks_, *own_speeds_;  ///< from this lane's first facet on
  const int facets_left_;
};

template <bool curved, bool large>
__global__ __launch_bounds__(block_size, 4) void kernel_trajectories(const Launch launch,
                                                                     const BilliardTables tables,
                                                                     float* scratch) {
  extern __shared__ float4 shared_state[];
  const std::size_t chain = thread_index() / warp_size;
  if (chain >= static_cast<std::size_t>(launch.chains)) return;
  const int floats = floats_per_chain(launch, tables);
  float* state = large ? scratch + chain * floats
                       : reinterpret_cast<float*>(shared_state) + threadIdx.x / warp_size * floats;
  WarpChain<curved, large>(launch, tables, static_cast<int>(chain), state).run();
}

class BilliardWalker final : public Walker {
 public:
  BilliardWalker(const Problem& whole, const FacetSplit& split)
      : mirror_(split.followed(whole), split),
        shared_limit_(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) {}

  void run(const Launch& launch) override {
    const BilliardTables tables = mirror_.view();
    const std::size_t floats = floats_per_chain(launch, tables);
    Grid grid{static_cast<std::size_t>(launch.chains) * warp_size, block_size,
              sizeof(float) * floats * (block_size / warp_size)};
    if (!launch.stage.enclosed() && tables.gram != nullptr && tables.stride <= facet_index_mask + 1 &&
        grid.shared_bytes <= shared_limit_)
      return launch_kernel(
          launch.curved() ? kernel_trajectories<true, false> : kernel_trajectories<false, false>, grid,
          launch, tables, nullptr);
    grid.shared_bytes = 0;
    launch_kernel(launch.curved() ? kernel_trajectories<true, true> : kernel_trajectories<false, true>, grid,
                  launch, tables, scratch_.reserve(floats * launch.chains));
  }

 private:
  BilliardMirror<DeviceMemory> mirror_;
  std::size_t shared_limit_;
  DeviceArray<float> scratch_;
};

}  // namespace

std::unique_ptr<Walker> make_billiard_walker(const Problem& problem) {
  return std::make_unique<BilliardWalker>(problem, split_facets(problem));
}

}  // namespace inandout::cuda
