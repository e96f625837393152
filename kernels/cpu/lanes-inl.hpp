// The CPU's value types, over Highway. Included by for_each_target.hpp.

#undef INANDOUT_BACK_END
#undef INANDOUT_FN
#undef INANDOUT_LAMBDA
#undef INANDOUT_UNROLL
#define INANDOUT_BACK_END cpu::HWY_NAMESPACE
#define INANDOUT_FN HWY_INLINE
#define INANDOUT_LAMBDA HWY_ATTR
#define INANDOUT_UNROLL

namespace inandout::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A cache line of numbers, in as many vectors as that takes, so that the layout is the same on every CPU.
template <class T>
struct alignas(64) Pack {
  using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
  static constexpr int lanes = 64 / sizeof(T);
  static constexpr int width = hn::MaxLanes(Tag());
  static constexpr int parts = lanes / width;

  hn::Vec<Tag> part[parts];

  Pack() = default;
  HWY_INLINE Pack(T value) {  // NOLINT: implicit, so that formulas mix packs and scalars
    for (auto& vector : part) vector = hn::Set(Tag(), value);
  }

  static HWY_INLINE Pack load(const T* from) {
    Pack result;
    for (int i = 0; i < parts; ++i) result.part[i] = hn::LoadU(Tag(), from + i * width);
    return result;
  }
  static HWY_INLINE Pack counting_from(T first) {
    Pack result;
    for (int i = 0; i < parts; ++i) result.part[i] = hn::Iota(Tag(), first + i * width);
    return result;
  }
  HWY_INLINE void store(T* to) const {
    for (int i = 0; i < parts; ++i) hn::StoreU(part[i], Tag(), to + i * width);
  }
  HWY_INLINE void store_first(int count, T* to) const {
    if (count == lanes) return store(to);
    for (int i = 0; i < parts && i * width < count; ++i)
      hn::StoreN(part[i], Tag(), to + i * width, count - i * width);
  }
  HWY_INLINE T largest() const {
    auto result = part[0];
    for (int i = 1; i < parts; ++i) result = hn::Max(result, part[i]);
    return hn::ReduceMax(Tag(), result);
  }
  template <class U>
  HWY_INLINE Pack<U> bits_as() const {
    Pack<U> result;
    for (int i = 0; i < parts; ++i) result.part[i] = hn::BitCast(typename Pack<U>::Tag(), part[i]);
    return result;
  }
};

using Floats = Pack<float>;
using Doubles = Pack<double>;
using Words = Pack<std::uint32_t>;
using Ints = Pack<std::int32_t>;

struct Flags {
  hn::Mask<Floats::Tag> part[Floats::parts];
};

template <class V>
using MaskOf = std::conditional_t<std::is_same_v<V, Floats>, Flags, bool>;

// Defines `signature` as `expression` of part i, for every part.
#undef INANDOUT_PARTWISE
#define INANDOUT_PARTWISE(Result, signature, expression)                 \
  HWY_INLINE Result signature {                                          \
    Result result;                                                       \
    for (int i = 0; i < Floats::parts; ++i) result.part[i] = expression; \
    return result;                                                       \
  }

INANDOUT_PARTWISE(Floats, operator+(const Floats & a, const Floats & b), hn::Add(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Floats, operator-(const Floats & a, const Floats & b), hn::Sub(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Floats, operator*(const Floats & a, const Floats & b), hn::Mul(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Floats, operator/(const Floats & a, const Floats & b), hn::Div(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Floats, maximum(const Floats& a, const Floats& b), hn::Max(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Floats, minimum(const Floats& a, const Floats& b), hn::Min(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Floats, absolute(const Floats& a), hn::Abs(a.part[i]))
INANDOUT_PARTWISE(Floats, square_root(const Floats& a), hn::Sqrt(a.part[i]))
INANDOUT_PARTWISE(Floats, reciprocal(const Floats& a), hn::ApproximateReciprocal(a.part[i]))
INANDOUT_PARTWISE(Floats, to_floats(const Ints& a), hn::ConvertTo(Floats::Tag(), a.part[i]))
INANDOUT_PARTWISE(Floats, select(const Flags& when, const Floats& yes, const Floats& no),
                  hn::IfThenElse(when.part[i], yes.part[i], no.part[i]))

INANDOUT_PARTWISE(Flags, operator<(const Floats & a, const Floats & b), hn::Lt(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Flags, operator>(const Floats & a, const Floats & b), hn::Gt(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Flags, operator<=(const Floats & a, const Floats & b), hn::Le(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Flags, operator>=(const Floats & a, const Floats & b), hn::Ge(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Flags, operator&&(const Flags & a, const Flags & b), hn::And(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Flags, operator||(const Flags & a, const Flags & b), hn::Or(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Flags, operator!(const Flags & a), hn::Not(a.part[i]))

INANDOUT_PARTWISE(Words, operator+(const Words & a, const Words & b), hn::Add(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Words, operator*(const Words & a, const Words & b), hn::Mul(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Words, operator&(const Words & a, const Words & b), hn::And(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Words, operator^(const Words & a, const Words & b), hn::Xor(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Words, minimum(const Words& a, const Words& b), hn::Min(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Words, maximum(const Words& a, const Words& b), hn::Max(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Ints, minimum(const Ints& a, const Ints& b), hn::Min(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Ints, maximum(const Ints& a, const Ints& b), hn::Max(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Doubles, operator*(const Doubles & a, const Doubles & b), hn::Mul(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Doubles, operator+(const Doubles & a, const Doubles & b), hn::Add(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Doubles, maximum(const Doubles& a, const Doubles& b), hn::Max(a.part[i], b.part[i]))
INANDOUT_PARTWISE(Doubles, minimum(const Doubles& a, const Doubles& b), hn::Min(a.part[i], b.part[i]))

template <int bits, class T>
INANDOUT_PARTWISE(Pack<T>, shift_right(const Pack<T>& a), hn::ShiftRight<bits>(a.part[i]))
template <class T>
INANDOUT_PARTWISE(Pack<T>, multiply_add(const Pack<T>& a, const Pack<T>& b, const Pack<T>& c),
                  hn::MulAdd(a.part[i], b.part[i], c.part[i]))
/// `low`, which must lie within the mask, and the bits of `high` outside it.
INANDOUT_PARTWISE(Words, merge_bits(const Words& mask, const Words& low, const Words& high),
                  hn::OrAnd(low.part[i], hn::Not(mask.part[i]), high.part[i]))

    HWY_INLINE Floats reciprocal_exact(const Floats& a) {
  return 1.0F / a;
}
HWY_INLINE void operator+=(Floats& a, const Floats& b) { a = a + b; }
HWY_INLINE void operator-=(Floats& a, const Floats& b) { a = a - b; }
HWY_INLINE Floats inverse_root(const Floats& a) { return 1.0F / square_root(a); }

HWY_INLINE bool any(const Flags& flags) {
  auto result = flags.part[0];
  for (int i = 1; i < Floats::parts; ++i) result = hn::Or(result, flags.part[i]);
  return !hn::AllFalse(Floats::Tag(), result);
}

// As unsigned integers, positive floats come first and in order; as signed ones, negative floats come first,
// nearest zero first.
HWY_INLINE Floats nearest_positive(const Floats& a, const Floats& b) {
  return minimum(a.bits_as<std::uint32_t>(), b.bits_as<std::uint32_t>()).bits_as<float>();
}
HWY_INLINE Floats nearest_negative(const Floats& a, const Floats& b) {
  return minimum(a.bits_as<std::int32_t>(), b.bits_as<std::int32_t>()).bits_as<float>();
}

HWY_INLINE float select(bool when, float yes, float no) { return when ? yes : no; }
HWY_INLINE float multiply_add(float a, float b, float c) { return a * b + c; }
HWY_INLINE float maximum(float a, float b) { return a > b ? a : b; }
HWY_INLINE float minimum(float a, float b) { return a < b ? a : b; }
HWY_INLINE float absolute(float a) { return std::fabs(a); }
HWY_INLINE float square_root(float a) { return std::sqrt(a); }
HWY_INLINE float inverse_root(float a) { return 1 / std::sqrt(a); }
HWY_INLINE float reciprocal_exact(float a) { return 1 / a; }

}  // namespace inandout::cpu::HWY_NAMESPACE
