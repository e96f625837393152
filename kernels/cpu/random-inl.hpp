// Philox and the functions that turn its words into reals. Included by for_each_target.hpp.

namespace inandout::cpu::HWY_NAMESPACE {

template <class W>
struct Block {
  W word[4];
};

using WordVector = hn::Vec<Words::Tag>;

HWY_INLINE WordVector all_words(std::uint64_t word) {
  return hn::Set(Words::Tag(), static_cast<std::uint32_t>(word));
}

template <class Vector>
HWY_INLINE WordVector high_words(Vector pairs) {
  return hn::BitCast(Words::Tag(),
                     hn::ShiftRight<32>(hn::BitCast(hn::RepartitionToWide<Words::Tag>(), pairs)));
}

/// Philox4x32-10 (Salmon et al. 2011), bit for bit as cuRAND computes it. Each word sits in the low half of a
/// 64-bit lane, so that a round needs no shuffle. The high half is junk.
template <int states>
HWY_INLINE void philox_rounds(std::uint64_t seed, WordVector (&state)[states][4]) {
  HWY_UNROLL(10)
  for (std::uint32_t round = 0; round < 10; ++round) {
    const WordVector key0 = all_words(seed + round * 0x9e3779b9U);
    const WordVector key1 = all_words((seed >> 32) + round * 0xbb67ae85U);
    for (auto& words : state) {
      const auto product0 = hn::MulEven(words[0], all_words(0xd2511f53U));
      const auto product1 = hn::MulEven(words[2], all_words(0xcd9e8d57U));
      words[0] = hn::Xor3(words[1], key0, high_words(product1));
      words[1] = hn::BitCast(Words::Tag(), product1);
      words[2] = hn::Xor3(words[3], key1, high_words(product0));
      words[3] = hn::BitCast(Words::Tag(), product0);
    }
  }
}

HWY_INLINE Block<Words> philox(std::uint64_t seed, std::uint64_t position, const Words& chain,
                               std::uint32_t last_word) {
  const WordVector low = all_words(position);
  const WordVector high = all_words(position >> 32);
  Block<Words> result;
  for (int part = 0; part < Words::parts; ++part) {
    WordVector state[2][4] = {{low, high, chain.part[part], all_words(last_word)},
                              {low, high, high_words(chain.part[part]), all_words(last_word)}};
    philox_rounds(seed, state);
    for (int i = 0; i < 4; ++i)
      result.word[i].part[part] = hn::OddEven(hn::DupEven(state[1][i]), state[0][i]);
  }
  return result;
}

/// In (0, 1].
HWY_INLINE Floats to_uniform(const Words& word) {
  return to_floats(shift_right<1>(word).bits_as<std::int32_t>()) * 0x1p-31F + 0x1p-32F;
}

// The polynomials below are fitted to their narrow ranges, with errors under 1e-6. General-purpose logarithms
// and sines spend as long again on ranges that never occur here.

template <class... Rest>
HWY_INLINE Floats polynomial(const Floats& x, float constant, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return constant;
  } else {
    return multiply_add(polynomial(x, rest...), x, Floats(constant));
  }
}

HWY_INLINE Floats minus_two_log(const Floats& uniform) {
  constexpr std::uint32_t root_half = 0x3f3504f3;
  const Words offset = uniform.bits_as<std::uint32_t>() + (0U - root_half);
  const Floats exponent = to_floats(shift_right<23>(offset.bits_as<std::int32_t>()));
  const Floats t = ((offset & 0x7fffffU) + root_half).bits_as<float>() - 1.0F;
  return absolute(-1.38629436F * exponent + t * polynomial(t, -2.00000711F, 1.00002843F, -0.666025345F,
                                                           0.49798754F, -0.413008187F, 0.375307694F,
                                                           -0.230033298F));
}

/// The point at this radius and at angle / 2^32 of a turn.
HWY_INLINE void from_polar(const Floats& radius, const Words& angle, Floats& x, Floats& y) {
  // Fold the angle into the right half-plane, as a share t of a right angle, by changing the radius's sign.
  const Words doubled = angle + angle;
  const Floats folded =
      (radius.bits_as<std::uint32_t>() ^ ((angle ^ doubled) & 0x80000000U)).bits_as<float>();
  const Floats t = to_floats(doubled.bits_as<std::int32_t>()) * 0x1p-31F;
  const Floats square = t * t;
  x = folded * polynomial(square, 0.999999953F, -1.23369821F, 0.25365071F, -0.0208105714F, 0.000858162543F);
  y = folded * t * polynomial(square, 1.57079099F, -0.645892663F, 0.0794339708F, -0.00433288165F);
}

}  // namespace inandout::cpu::HWY_NAMESPACE
