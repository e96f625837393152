// Masks and Gaussians in double precision. Included once for each instruction set.

namespace inandout::cpu::HWY_NAMESPACE {

using Longs = Pack<std::uint64_t>;

struct DoubleFlags {
  hn::Mask<Doubles::Tag> part[Doubles::parts];
};

// clang-format off
INANDOUT_PARTWISE(Doubles, operator-(const Doubles& a, const Doubles& b), hn::Sub(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Doubles, operator/(const Doubles& a, const Doubles& b), hn::Div(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Doubles, square_root(const Doubles& a), hn::Sqrt(a.part[i]))
INANDOUT_PARTWISE(Doubles, select(const DoubleFlags& when, const Doubles& yes, const Doubles& no),
                  hn::IfThenElse(when.part[i], yes.part[i], no.part[i]))
INANDOUT_PARTWISE(DoubleFlags, operator<=(const Doubles& a, const Doubles& b), hn::Le(a.part[i], b.part[i]))
INANDOUT_PARTWISE(DoubleFlags, operator&&(const DoubleFlags& a, const DoubleFlags& b),
                  hn::And(a.part[i], b.part[i]))
INANDOUT_PARTWISE(DoubleFlags, operator||(const DoubleFlags& a, const DoubleFlags& b),
                  hn::Or(a.part[i], b.part[i]))
INANDOUT_PARTWISE(DoubleFlags, operator!(const DoubleFlags& a), hn::Not(a.part[i]))
INANDOUT_PARTWISE(Longs, operator+(const Longs& a, const Longs& b), hn::Add(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Longs, operator*(const Longs& a, const Longs& b), hn::Mul(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Longs, operator&(const Longs& a, const Longs& b), hn::And(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Longs, operator^(const Longs& a, const Longs& b), hn::Xor(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Longs, to_longs(const Doubles& a), hn::ConvertTo(Longs::Tag(), a.part[i]))
template <class T>
INANDOUT_PARTWISE(Doubles, to_doubles(const Pack<T>& a), hn::ConvertTo(Doubles::Tag(), a.part[i]))

HWY_INLINE bool any(const DoubleFlags& flags) {
  auto result = flags.part[0];
  for (int i = 1; i < Doubles::parts; ++i) result = hn::Or(result, flags.part[i]);
  return !hn::AllFalse(Doubles::Tag(), result);
}
// clang-format on

/// Taylor series in x^2, each long enough to reach the last bit on its range.
template <std::size_t terms>
using Series = std::array<double, terms>;

/// Of cos(pi x / 2) for parity 0, and of sin(pi x / 2) / x for parity 1.
constexpr Series<11> right_angle_series(int parity) {
  constexpr double angle = std::numbers::pi / 2;
  Series<11> series{parity == 0 ? 1 : angle};
  for (int k = 1; k < 11; ++k)
    series[k] = -series[k - 1] * angle * angle / ((2 * k + parity) * (2 * k + parity - 1));
  return series;
}

/// Of -4 atanh(x) / x.
constexpr Series<10> logarithm_series() {
  Series<10> series{};
  for (int k = 0; k < 10; ++k) series[k] = -4.0 / (2 * k + 1);
  return series;
}

template <auto series>
HWY_INLINE Doubles sum_series(const Doubles& square) {
  Doubles sum = series.back();
  HWY_UNROLL(10)
  for (int k = series.size() - 2; k >= 0; --k) sum = multiply_add(sum, square, Doubles(series[k]));
  return sum;
}

HWY_INLINE Doubles box_muller_radius(const Longs& word) {
  // The word is 2^exponent times a mantissa between the root of a half and the root of 2.
  constexpr auto root_half = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  const Longs offset = (to_doubles(word) + 0.5).bits_as<std::uint64_t>() + (0 - root_half);
  const Doubles halvings = 64.0 - to_doubles(shift_right<52>(offset.bits_as<std::int64_t>()));
  const Doubles mantissa = ((offset & 0xfffffffffffffU) + root_half).bits_as<double>();
  const Doubles x = (mantissa - 1.0) / (mantissa + 1.0);
  return square_root(
      multiply_add(x, sum_series<logarithm_series()>(x * x), halvings * (2 * std::numbers::ln2)));
}

/// The point at this radius and at angle / 2^64 of a turn, folded as in single precision.
HWY_INLINE void from_polar(const Doubles& radius, const Longs& angle, Doubles& x, Doubles& y) {
  const Longs doubled = angle + angle;
  const Longs sign = (angle ^ doubled) & (std::uint64_t{1} << 63);
  const Doubles folded = (radius.bits_as<std::uint64_t>() ^ sign).bits_as<double>();
  const Doubles t = to_doubles(doubled.bits_as<std::int64_t>()) * 0x1p-63;
  x = folded * sum_series<right_angle_series(0)>(t * t);
  y = folded * t * sum_series<right_angle_series(1)>(t * t);
}

/// One block of Philox as two long words, where each lane has a position of its own.
HWY_INLINE void philox_longs(std::uint64_t seed, const Longs& position, const Longs& chain,
                             std::uint32_t last_word, Longs* out) {
  const Words low = position.bits_as<std::uint32_t>();
  const Words high = shift_right<32>(position).bits_as<std::uint32_t>();
  const Words chains = chain.bits_as<std::uint32_t>();
  for (int part = 0; part < Words::parts; ++part) {
    hn::Vec<Words::Tag> state[1][4] = {
        {low.part[part], high.part[part], chains.part[part], hn::Set(Words::Tag(), last_word)}};
    philox_rounds(seed, state);
    for (int i = 0; i < 2; ++i)
      out[i].part[part] =
          hn::BitCast(Longs::Tag(), hn::OddEven(hn::DupEven(state[0][2 * i + 1]), state[0][2 * i]));
  }
}

}  // namespace inandout::cpu::HWY_NAMESPACE
