// Sixteen chains, one in each lane. Included by for_each_target.hpp.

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

}  // namespace inandout::cpu::HWY_NAMESPACE
