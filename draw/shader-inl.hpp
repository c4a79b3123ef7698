// shaders/shading.glsl on the processor, for a patch of pixels at a time.

#if defined(SPARKJIT_SHADER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARKJIT_SHADER_INL
#undef SPARKJIT_SHADER_INL
#else
#define SPARKJIT_SHADER_INL
#endif

#include "lanes-inl.hpp"
#include "texel_pairs.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

template <int Paint>
class Shader {
 public:
  Shader() = default;
  HWY_INLINE explicit Shader(const TexelPairs& atlas)
      : texels_(atlas.texels.data()), width_(atlas.width), last_(atlas.last) {}

#include "shading.glsl"

  /// What the smooth filter mixes.
  struct Taps {
    Indices indices;
    Int across, down;  ///< The weights of the right and the lower ones, in 256ths as devices filter.
  };

  HWY_INLINE void find_taps(vec2 texel, Taps& taps) const {
    const vec2 fine = fma(texel, vec2(256), vec2(0.5 - 128));
    const Int x(fine.x), y(fine.y);
    taps.indices.set(index_of(x >> 8, y >> 8));
    taps.across = x & 255;
    taps.down = y & 255;
  }

  HWY_INLINE vec4 mix_taps(const Taps& taps, Float share) const {
    const vec4 square = gather_rows([&](int lane) {
      return reinterpret_cast<const float*>(texels_) + 2 * std::ptrdiff_t{taps.indices.lanes[lane]};
    });
    const Halves across = in_both_halves(taps.across), down = hn::ShiftLeft<8>(in_both_halves(taps.down));
    const Parts top = mix_across(split(as_int(square.x)), split(as_int(square.z)), across);
    const Parts bottom = mix_across(split(as_int(square.y)), split(as_int(square.w)), across);
    return to_floats({mix_down(top.even, bottom.even, down), mix_down(top.odd, bottom.odd, down)}) *
           (share * (1.0F / (255 * 256)));
  }

 private:
  static constexpr hn::Repartition<std::uint16_t, decltype(ints)> halves{};
  static constexpr hn::RebindToUnsigned<decltype(ints)> words{};
  using Halves = hn::Vec<decltype(halves)>;

  static constexpr bool is_paint(int paint) { return paint == Paint; }

  /// Junk, such as NaN gives, stays inside the atlas.
  HWY_INLINE Int index_of(Int x, Int y) const {
    return hn::BitCast(ints, hn::Min(hn::BitCast(words, (y * width_ + x).v), hn::Set(words, last_)));
  }

  static HWY_INLINE Halves in_both_halves(Int value) { return hn::BitCast(halves, (value | value << 16).v); }

  /// Red and blue, and green and alpha, each in half a lane.
  struct Parts {
    Halves even, odd;
  };

  static HWY_INLINE Parts split(Int texels) {
    const Halves both = hn::BitCast(halves, texels.v);
    return {hn::And(both, hn::Set(halves, 255)), hn::ShiftRight<8>(both)};
  }

  static HWY_INLINE vec4 to_floats(Parts parts) {
    const auto even = hn::BitCast(words, parts.even), odd = hn::BitCast(words, parts.odd);
    const auto low = hn::Set(words, 0xFFFF);
    return vec4(Float(Int(hn::BitCast(ints, hn::And(even, low)))),
                Float(Int(hn::BitCast(ints, hn::And(odd, low)))),
                Float(Int(hn::BitCast(ints, hn::ShiftRight<16>(even)))),
                Float(Int(hn::BitCast(ints, hn::ShiftRight<16>(odd)))));
  }

  /// The weight of the right one is in 256ths.
  static HWY_INLINE Parts mix_across(Parts left, Parts right, Halves weight) {
    const Halves rest = hn::Sub(hn::Set(halves, 256), weight);
    return {hn::Add(hn::Mul(left.even, rest), hn::Mul(right.even, weight)),
            hn::Add(hn::Mul(left.odd, rest), hn::Mul(right.odd, weight))};
  }

  static HWY_INLINE Halves mix_down(Halves top, Halves bottom, Halves weight) {
    return hn::Add(hn::Sub(top, hn::MulHigh(top, weight)), hn::MulHigh(bottom, weight));
  }

  HWY_INLINE vec4 sample_atlas(vec2 texel) const {
    if (Paint == paint_nearest_image)
      return to_floats(split(hn::GatherIndex(ints, texels_, (index_of(Int(texel.x), Int(texel.y)) << 1).v))) *
             (1.0F / 255);
    Taps taps;
    find_taps(texel, taps);
    return mix_taps(taps, 1);
  }

  const std::int32_t* texels_ = nullptr;
  int width_ = 0, last_ = 0;
};

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
