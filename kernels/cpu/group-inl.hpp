// Sixteen chains, one in each lane, and the kernels that keep them there. Included by kernels.cpp.

namespace inandout::cpu::HWY_NAMESPACE {

static_assert(Floats::lanes == group_size);

// A short launch would spend a tenth of its time in the C library's aligned allocation.
using Vectors = hwy::AlignedVector<Floats>;

HWY_INLINE float* floats_of(Vectors& vectors) { return reinterpret_cast<float*>(vectors.data()); }

/// The points and random numbers of the chains from `first` on. Lanes past the last chain start at the
/// origin and are never stored.
class Group {
  using LaneNoise = Noise<Floats, Words>;

 public:
  Group(const Launch& launch, int first)
      : noise(launch.stream, Words::counting_from(first)),
        launch_(launch),
        first_(first),
        count_(std::min(group_size, launch.chains - first)),
        points_(new_vector()) {
    transpose(launch.points + static_cast<std::size_t>(first) * size(), size(), count_, size(),
              floats_of(points_), group_size);
  }

  int size() const { return launch_.dimension; }
  HWY_INLINE Floats& point(int j) { return points_[j]; }
  Vectors& points() { return points_; }

  /// Zeros for each coordinate, with room for whole blocks of normals.
  Vectors new_vector() const {
    Vectors vector(round_up(size(), normals_per_block));
    return vector;
  }

  /// As `Noise::normals`, in three short loops, whose iterations the processor can overlap.
  HWY_NOINLINE void fill_with_normals(std::uint64_t position, std::uint32_t block, Vectors& normals) const {
    const int d = size();
    Floats* const out = normals.data();
    for (int j = 0; j < d; j += normals_per_block) {
      Block<Words> bits = noise.words(position, block++);
      for (int pair = 0; pair < 4; ++pair) out[j + 2 * pair] = bits.word[pair].bits_as<float>();
    }
    for (int j = 0; j < d; j += 2) out[j + 1] = LaneNoise::squared_radius(out[j].bits_as<std::uint32_t>());
    for (int j = 0; j < d; j += 2) LaneNoise::make_pair(out[j].bits_as<std::uint32_t>(), out[j + 1], out + j);
  }

  void record(int draw) {
    if (launch_.record != nullptr)
      store(launch_.record + static_cast<std::size_t>(draw) * launch_.chains * size());
    if (draw + 1 == launch_.draws) store(launch_.points);
  }

  void count(int lane, const Counters& work) const {
    if (lane < count_) launch_.counters[first_ + lane] = launch_.counters[first_ + lane] + work;
  }

  LaneNoise noise;

 private:
  void store(float* all) {
    transpose(floats_of(points_), group_size, size(), count_, all + static_cast<std::size_t>(first_) * size(),
              size());
  }

  const Launch& launch_;
  int first_;
  int count_;
  Vectors points_;
};

class TrialGroup : public Group {
 public:
  TrialGroup(const Launch& launch, int first)
      : Group(launch, first), centres_(new_vector()), proposals_(new_vector()) {}

  static int coordinate(int slot) { return slot; }
  static HWY_INLINE Floats total(const Floats& value) { return value; }
  HWY_INLINE Floats& centre(int j) { return centres_[j]; }
  HWY_INLINE Floats& proposal(int j) { return proposals_[j]; }
  void fill_proposal(std::uint64_t position) { fill_with_normals(position, 0, proposals_); }
  const float* proposals() { return floats_of(proposals_); }

 private:
  Vectors centres_;
  Vectors proposals_;
};

struct PolytopeOracle {
  const BandedRows& facets;

  HWY_NOINLINE Floats operator()(TrialGroup& group) const {
    constexpr int height = product_rows<float>;
    Floats gauge(0);
    auto raise = [&](int /*facet*/, const Floats& heights) HWY_ATTR { gauge = maximum(gauge, heights); };
    const float* values = facets.values.data();
    for (const auto [first, columns] : facets.bands) {
      multiply_block<height>(Scalars<float>{values, 1, height}, 0, group.proposals() + first * group_size,
                             columns, raise);
      values += height * columns;
    }
    return gauge;
  }
};

template <class Rule>
void run_trial_rule(const Launch& launch, const auto& oracle, int first) {
  TrialGroup group(launch, first);
  for (int draw = 0; draw < launch.draws; ++draw) {
    const auto counts = run_trials<Floats, Rule>(launch, launch.position_of(draw), group, oracle);
    float queries[group_size];
    float rejections[group_size];
    counts.queries.store(queries);
    counts.rejections.store(rejections);
    for (int lane = 0; lane < group_size; ++lane)
      group.count(lane,
                  {static_cast<std::uint32_t>(queries[lane]), static_cast<std::uint32_t>(rejections[lane])});
    group.record(draw);
  }
}

void run_trial_walk(const Launch& launch, const auto& oracle, int first) {
  if (launch.walk != Walk::in_and_out) return run_trial_rule<BallWalk<Floats>>(launch, oracle, first);
  if (launch.shaped()) return run_trial_rule<InAndOut<Floats, true>>(launch, oracle, first);
  run_trial_rule<InAndOut<Floats, false>>(launch, oracle, first);
}

void run_trial_group(const Launch& launch, const BandedRows& facets, int first) {
  run_trial_walk(launch, PolytopeOracle{facets}, first);
}

class ChordGroup : public Group {
 public:
  ChordGroup(const Launch& launch, const ChordTables& tables, int first)
      : Group(launch, first), tables_(tables), storage_(tables.facets), slacks_(storage_.data()) {}

  HWY_INLINE Floats& slack(int i) { return slacks_[i]; }

  HWY_NOINLINE void refresh_slacks() {
    multiply(Scalars<float>{tables_.rows, round_up(size(), 4), 1}, tables_.facets, floats_of(points()),
             size(), [&](int facet, const Floats& height) HWY_ATTR { slacks_[facet] = 1.0F - height; });
  }

 private:
  const ChordTables& tables_;
  Vectors storage_;
  Floats* slacks_;
};

void run_chord_group(const Launch& launch, const ChordTables& tables, int first) {
  ChordGroup group(launch, tables, first);
  if (tables.crossings != nullptr) {
    run_chords<Floats, SparsePass>(launch, tables, group);
  } else {
    run_chords<Floats, DensePass>(launch, tables, group);
  }
  for (int lane = 0; lane < group_size; ++lane)
    group.count(lane, {static_cast<std::uint64_t>(launch.steps) * launch.draws, 0});
}

/// The directions of 16 consecutive steps of a hit-and-run launch, and the facets' speeds along them.
void fill_lines(const Launch& launch, const float* rows, int facets, int first, float* directions,
                float* speeds) {
  // The lanes are steps, and the stream belongs to the whole batch, however it is split.
  Stream shared = launch.stream;
  shared.first_chain = 0;
  const Noise<Floats, Words> noise(shared, Words::counting_from(first));
  const int d = launch.dimension;
  Vectors normals(round_up(d, normals_per_block));
  for (int j = 0; j < d; j += normals_per_block)
    noise.normals(launch.position, direction_block + j / normals_per_block, &normals[j]);

  for (std::size_t lane = 0; lane < group_size; ++lane)
    for (int j = 0; j < d; ++j)
      directions[(first + lane) * d + j] = floats_of(normals)[j * group_size + lane];
  multiply(Scalars<float>{rows, round_up(d, 4), 1}, facets, floats_of(normals), d,
           [&](int facet, const Floats& along) HWY_ATTR {
             float speed[group_size];
             along.store(speed);
             for (std::size_t lane = 0; lane < group_size; ++lane)
               store_speed(speed[lane], speeds + 2 * ((first + lane) * facets + facet));
           });
}

}  // namespace inandout::cpu::HWY_NAMESPACE
