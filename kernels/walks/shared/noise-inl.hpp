// The random numbers that every walk draws.
//
// A walk's mathematics is written on a value type V that holds one number for each lane. Highway reads such a
// header once for each instruction set, so it has no include guard. A back end first defines
// INANDOUT_BACK_END (its namespace), INANDOUT_FN and INANDOUT_LAMBDA (its qualifiers), INANDOUT_UNROLL, and
// the lane operations, as kernels/cuda/lanes.cuh does in their simplest form.
//
// A value of type V that a loop stores is not const: GCC would also store it on the stack, at a cost of 10%.

namespace inandout::INANDOUT_BACK_END {

/// Makes a second uniform from a word, as its multiple modulo 2^32. The multiplier's continued fraction has
/// no term above 3, so the 2^32 pairs form a lattice that covers the square more evenly than as many
/// independent points would.
inline constexpr std::uint32_t lattice_multiplier = 0x9e3778c1U;

/// The random numbers of one chain in each lane; see `Stream` for the layout.
template <class V, class Words>
class Noise {
 public:
  INANDOUT_FN Noise(const Stream& stream, const Words& chain)
      : stream_(stream), chain_(chain + stream.first_chain) {}

  /// Eight standard normals by Box-Muller. One word makes a pair: it sets the radius, out to 6.6 sigma, and
  /// its multiple sets the angle.
  INANDOUT_FN void normals(std::uint64_t position, std::uint32_t block, V* out) const {
    Block<Words> bits = words(position, block);
    INANDOUT_UNROLL
    for (int pair = 0; pair < 4; ++pair)
      make_pair(bits.word[pair], squared_radius(bits.word[pair]), out + 2 * pair);
  }

  INANDOUT_FN static V squared_radius(const Words& word) { return minus_two_log(to_uniform(word)); }
  INANDOUT_FN static void make_pair(const Words& word, const V& squared_radius, V* out) {
    from_polar(square_root(squared_radius), word * std::uint32_t{lattice_multiplier}, out[0], out[1]);
  }

  INANDOUT_FN V uniform(std::uint64_t position) const {
    return to_uniform(words(position, scalar_block).word[0]);
  }
  INANDOUT_FN V chi_squared_2(std::uint64_t position) const { return minus_two_log(uniform(position)); }

  INANDOUT_FN Block<Words> words(std::uint64_t position, std::uint32_t block) const {
    return philox(stream_.seed, position, chain_, stream_.last_word(block));
  }

 private:
  Stream stream_;
  Words chain_;
};

}  // namespace inandout::INANDOUT_BACK_END
