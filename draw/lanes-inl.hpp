// GLSL's types and functions, on a vector of lanes, so that the files which shaders share are also C++.
// See shaders/lanes.glsl.

#if defined(SPARKJIT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARKJIT_LANES_INL
#undef SPARKJIT_LANES_INL
#else
#define SPARKJIT_LANES_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "table.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {  // NOLINT(cert-dcl59-cpp): each file that includes this has its own.

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, most_lanes> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lane_count = hn::MaxLanes(floats);

struct Int;

struct Bool {
  Bool() = default;
  HWY_INLINE Bool(hn::Mask<decltype(floats)> mask) : v(mask) {}
  HWY_INLINE explicit Bool(bool all) : v(hn::FirstN(floats, all ? lane_count : 0)) {}
  hn::Mask<decltype(floats)> v;
};

struct Float {
  Float() = default;
  HWY_INLINE Float(hn::Vec<decltype(floats)> lanes) : v(lanes) {}
  HWY_INLINE Float(float all) : v(hn::Set(floats, all)) {}
  HWY_INLINE explicit Float(Int whole);
  hn::Vec<decltype(floats)> v;
};

struct Int {
  Int() = default;
  HWY_INLINE Int(hn::Vec<decltype(ints)> lanes) : v(lanes) {}
  HWY_INLINE Int(int all) : v(hn::Set(ints, all)) {}
  /// Toward zero. What does not fit gives any number.
  HWY_INLINE explicit Int(Float real) {
    // Highway's own conversion spends three more instructions on saturating.
#if HWY_TARGET == HWY_AVX3
    v.raw = _mm512_maskz_cvttps_epi32(0xFFFF, real.v.raw);
#elif HWY_TARGET == HWY_AVX2
    v.raw = _mm256_cvttps_epi32(real.v.raw);
#else
    v = hn::ConvertTo(ints, real.v);
#endif
  }
  hn::Vec<decltype(ints)> v;
};

HWY_INLINE Float::Float(Int whole) : v(hn::ConvertTo(floats, whole.v)) {}

struct vec2 {
  vec2() = default;
  HWY_INLINE explicit vec2(Float both) : x(both), y(both) {}
  HWY_INLINE vec2(Float first, Float second) : x(first), y(second) {}
  Float x, y;
};

struct vec4 {
  vec4() = default;
  HWY_INLINE explicit vec4(Float all) : x(all), y(all), z(all), w(all) {}
  HWY_INLINE vec4(Float first, Float second, Float third, Float fourth)
      : x(first), y(second), z(third), w(fourth) {}
  HWY_INLINE vec4(vec2 low, vec2 high) : x(low.x), y(low.y), z(high.x), w(high.y) {}
  HWY_INLINE explicit vec4(const Row& row) : x(row[0]), y(row[1]), z(row[2]), w(row[3]) {}
  Float x, y, z, w;
};

HWY_INLINE vec2 xy(vec4 row) { return {row.x, row.y}; }
HWY_INLINE vec2 zw(vec4 row) { return {row.z, row.w}; }

HWY_INLINE Bool operator&&(Bool a, Bool b) { return hn::And(a.v, b.v); }
HWY_INLINE Bool operator||(Bool a, Bool b) { return hn::Or(a.v, b.v); }
HWY_INLINE Bool operator!(Bool a) { return hn::Not(a.v); }
HWY_INLINE bool any_lane(Bool a) { return !hn::AllFalse(floats, a.v); }

HWY_INLINE Bool operator==(Float a, Float b) { return hn::Eq(a.v, b.v); }
HWY_INLINE Bool operator<(Float a, Float b) { return hn::Lt(a.v, b.v); }
HWY_INLINE Bool operator>(Float a, Float b) { return hn::Gt(a.v, b.v); }
HWY_INLINE Bool operator>=(Float a, Float b) { return hn::Ge(a.v, b.v); }
HWY_INLINE Bool operator==(Int a, Int b) { return hn::RebindMask(floats, hn::Eq(a.v, b.v)); }
HWY_INLINE Bool operator>(Int a, Int b) { return hn::RebindMask(floats, hn::Gt(a.v, b.v)); }

HWY_INLINE Int operator+(Int a, Int b) { return hn::Add(a.v, b.v); }
HWY_INLINE Int operator-(Int a, Int b) { return hn::Sub(a.v, b.v); }
HWY_INLINE Int operator*(Int a, Int b) { return hn::Mul(a.v, b.v); }
HWY_INLINE Int operator&(Int a, Int b) { return hn::And(a.v, b.v); }
HWY_INLINE Int operator|(Int a, Int b) { return hn::Or(a.v, b.v); }
HWY_INLINE Int operator<<(Int a, int bits) { return hn::ShiftLeftSame(a.v, bits); }
HWY_INLINE Int operator>>(Int a, int bits) { return hn::ShiftRightSame(a.v, bits); }
HWY_INLINE Int min(Int a, Int b) { return hn::Min(a.v, b.v); }
HWY_INLINE Int max(Int a, Int b) { return hn::Max(a.v, b.v); }
HWY_INLINE Int pick(Bool condition, Int yes, Int no) {
  return hn::IfThenElse(hn::RebindMask(ints, condition.v), yes.v, no.v);
}

HWY_INLINE Float pick(Bool condition, Float yes, Float no) {
  return hn::IfThenElse(condition.v, yes.v, no.v);
}
HWY_INLINE vec2 pick(Bool condition, vec2 yes, vec2 no) {
  return {pick(condition, yes.x, no.x), pick(condition, yes.y, no.y)};
}
HWY_INLINE vec4 pick(Bool condition, vec4 yes, vec4 no) {
  return {pick(condition, xy(yes), xy(no)), pick(condition, zw(yes), zw(no))};
}

#define SPARKJIT_UNARY(name, operation)                     \
  HWY_INLINE Float name(Float a) { return operation(a.v); } \
  HWY_INLINE vec2 name(vec2 a) { return {name(a.x), name(a.y)}; }
#define SPARKJIT_BINARY(name, operation)                                            \
  HWY_INLINE Float name(Float a, Float b) { return operation(a.v, b.v); }           \
  HWY_INLINE vec2 name(vec2 a, vec2 b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  HWY_INLINE vec4 name(vec4 a, vec4 b) { return {name(xy(a), xy(b)), name(zw(a), zw(b))}; }
SPARKJIT_UNARY(operator-, hn::Neg)
SPARKJIT_UNARY(abs, hn::Abs)
SPARKJIT_UNARY(floor, hn::Floor)
SPARKJIT_UNARY(ceil, hn::Ceil)
SPARKJIT_UNARY(round, hn::Round)
SPARKJIT_BINARY(operator+, hn::Add)
SPARKJIT_BINARY(operator-, hn::Sub)
SPARKJIT_BINARY(operator*, hn::Mul)
SPARKJIT_BINARY(operator/, hn::Div)
SPARKJIT_BINARY(min, hn::Min)
SPARKJIT_BINARY(max, hn::Max)
SPARKJIT_BINARY(copy_sign, hn::CopySign)
#undef SPARKJIT_UNARY
#undef SPARKJIT_BINARY

HWY_INLINE vec2 operator*(vec2 a, Float b) { return a * vec2(b); }
HWY_INLINE vec4 operator*(vec4 a, Float b) { return a * vec4(b); }
HWY_INLINE vec2 operator/(vec2 a, Float b) { return a / vec2(b); }

HWY_INLINE Float fma(Float a, Float b, Float c) { return hn::MulAdd(a.v, b.v, c.v); }
HWY_INLINE vec2 fma(vec2 a, vec2 b, vec2 c) { return {fma(a.x, b.x, c.x), fma(a.y, b.y, c.y)}; }
HWY_INLINE vec4 fma(vec4 a, vec4 b, vec4 c) { return {fma(xy(a), xy(b), xy(c)), fma(zw(a), zw(b), zw(c))}; }
HWY_INLINE vec4 mix(vec4 from, vec4 to, Float part) { return fma(to - from, vec4(part), from); }
template <class Value>
HWY_INLINE Value clamp(Value value, Value least, Value most) {
  return min(max(value, least), most);
}
HWY_INLINE Float dot(vec2 a, vec2 b) { return fma(a.x, b.x, a.y * b.y); }
HWY_INLINE Float length(vec2 a) { return hn::Sqrt(dot(a, a).v); }
HWY_INLINE vec2 normalize(vec2 a) { return a / length(a); }
HWY_INLINE Float sin(Float a) { return hn::Sin(floats, a.v); }
HWY_INLINE Float cos(Float a) { return hn::Cos(floats, a.v); }
HWY_INLINE Float log2(Float a) { return hn::Log2(floats, a.v); }

// The rest is not GLSL.

HWY_INLINE Float as_float(Int bits) { return hn::BitCast(floats, bits.v); }
HWY_INLINE Int as_int(Float real) { return hn::BitCast(ints, real.v); }
HWY_INLINE Int lane_numbers() { return hn::Iota(ints, 0); }
HWY_INLINE Float load(const float* from) { return hn::LoadU(floats, from); }
HWY_INLINE void store(float* to, Float values) { hn::StoreU(values.v, floats, to); }
HWY_INLINE void store(std::int32_t* to, Int values) { hn::StoreU(values.v, ints, to); }
HWY_INLINE Float gather(const float* from, Int indices) { return hn::GatherIndex(floats, from, indices.v); }

/// Each lane's four numbers together.
HWY_INLINE void store(Row* to, vec4 values) {
  hn::StoreInterleaved4(values.x.v, values.y.v, values.z.v, values.w.v, floats, to->data());
}

/// Four numbers for every fourth lane from `first`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_fours(Tag tag, const auto& address_of, int first) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, address_of(first));
  } else {
    return hn::Combine(tag, load_fours(hn::Half<Tag>(), address_of, first + hn::MaxLanes(Tag()) / 2),
                       load_fours(hn::Half<Tag>(), address_of, first));
  }
}

/// The four numbers at `address_of(lane)` for each lane. It takes a quarter of the time of four gathers.
HWY_INLINE vec4 gather_rows(const auto& address_of) {
  const auto a = load_fours(floats, address_of, 0), b = load_fours(floats, address_of, 1),
             c = load_fours(floats, address_of, 2), d = load_fours(floats, address_of, 3);
  const auto low_ac = hn::InterleaveLower(floats, a, c), low_bd = hn::InterleaveLower(floats, b, d);
  const auto high_ac = hn::InterleaveUpper(floats, a, c), high_bd = hn::InterleaveUpper(floats, b, d);
  return {hn::InterleaveLower(floats, low_ac, low_bd), hn::InterleaveUpper(floats, low_ac, low_bd),
          hn::InterleaveLower(floats, high_ac, high_bd), hn::InterleaveUpper(floats, high_ac, high_bd)};
}

/// A vector of indices in memory. Loading them one by one is quicker than taking them out of a register,
/// which the compiler would do if they were not volatile.
struct Indices {
  HWY_INLINE void set(Int indices) { hn::Store(indices.v, ints, const_cast<std::int32_t*>(lanes)); }
  alignas(64) volatile std::int32_t lanes[lane_count];
};

/// One bit for each lane, lowest first.
HWY_INLINE std::uint32_t bits_of(Bool lanes) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(floats, lanes.v, bytes.data());
  return bytes[0] | bytes[1] << 8;
}

/// Four parts from 0 to 1 as bytes, the first lowest.
HWY_INLINE Int pack_bytes(vec4 color) {
  const vec4 levels = fma(color, vec4(255), vec4(0.5));
  return Int(levels.x) | Int(levels.y) << 8 | Int(levels.z) << 16 | Int(levels.w) << 24;
}

#include "turning.glsl"

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
