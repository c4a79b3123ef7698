#include "lane_ops.hpp"

#include <algorithm>
#include <cstring>

#include "ir_operations.hpp"

// Highway includes this file once for each instruction set.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lane_ops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparkjit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<Word, widest_vector> words;
constexpr hn::RebindToSigned<decltype(words)> integers;
constexpr hn::Rebind<std::uint8_t, decltype(words)> bytes;
constexpr std::uint32_t step = hn::MaxLanes(words);
using Vector = hn::Vec<decltype(words)>;

HWY_INLINE Vector load(const Word* from) { return hn::LoadU(words, from); }
HWY_INLINE Vector load(const std::uint8_t* from) { return hn::PromoteTo(words, hn::LoadU(bytes, from)); }
HWY_INLINE void store(Word* to, Vector values) { hn::StoreU(values, words, to); }
HWY_INLINE void store(std::uint8_t* to, Vector values) {
#if HWY_TARGET == HWY_AVX3
  // Highway 1.0 takes three shuffles for what is one instruction.
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_maskz_cvtepi32_epi8(0xFFFF, values.raw));
#else
  hn::StoreU(hn::TruncateTo(bytes, values), bytes, to);
#endif
}

void fill(Word* to, std::uint32_t count, Word value) {
  for (std::uint32_t n = 0; n < count; n += step) store(to + n, hn::Set(words, value));
}

void count_up(Word* to, std::uint32_t count, Word first) {
  for (std::uint32_t n = 0; n < count; n += step)
    store(to + n, hn::Add(hn::Iota(words, 0), hn::Set(words, first + n)));
}

template <class To, class From>
void add_to_each(To* to, const From* from, std::uint32_t count, Word value) {
  for (std::uint32_t n = 0; n < count; n += step)
    store(to + n, hn::Add(load(from + n), hn::Set(words, value)));
}

void add(Word* to, std::uint32_t count, Word value) { add_to_each(to, to, count, value); }
void narrow(std::uint8_t* to, const Word* from, std::uint32_t count, Word base) {
  add_to_each(to, from, count, -base);
}

#if HWY_TARGET == HWY_AVX2
/// Highway 1.0 copies its table for this to the stack on every call.
HWY_INLINE Vector keep_lanes(Vector values, std::uint64_t bits) {
  const auto order = load(compressing_shuffles[bits & 0xFF].data());
  return hn::TableLookupLanes(values, hn::IndicesFromVec(words, order));
}
#else
HWY_INLINE Vector keep_lanes(Vector values, std::uint64_t bits) {
  return hn::Compress(values, hn::LoadMaskBits(words, reinterpret_cast<const std::uint8_t*>(&bits)));
}
#endif

constexpr hn::Rebind<float, decltype(words)> reals;

SumDigits sum(const Word* terms, std::uint32_t count) {
  const auto base = hn::Set(reals, SumDigits::base);
  auto first = hn::Zero(integers), second = first, third = first, fourth = first;
  auto fits = hn::FirstN(reals, step);
  for (std::uint32_t n = 0; n < count; n += step) {
    auto rest = hn::BitCast(reals, load(terms + n));
    if (count - n < step) rest = hn::IfThenElseZero(hn::FirstN(reals, count - n), rest);
    fits = hn::And(fits, hn::Lt(hn::Abs(rest), hn::Set(reals, SumDigits::term_limit)));
    rest = hn::Mul(rest, hn::Set(reals, 1 / SumDigits::base));
    const auto take_digit = [&](auto& digits) HWY_ATTR {
      const auto digit = hn::ConvertTo(integers, rest);
      digits = hn::Add(digits, digit);
      rest = hn::Mul(hn::Sub(rest, hn::ConvertTo(reals, digit)), base);
    };
    take_digit(first);
    take_digit(second);
    take_digit(third);
    take_digit(fourth);
  }
  const auto total = [](auto digits) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(integers, digits)); };
  return {{total(first), total(second), total(third), total(fourth)}, hn::AllTrue(reals, fits)};
}

std::uint32_t find_greatest(const Word* from, std::uint32_t count) {
  // Whole numbers in the order of the floats, with NaNs beyond both ends.
  const auto ranks_at = [&](std::uint32_t n) HWY_ATTR {
    const auto bits = hn::BitCast(
        integers, hn::IfThenElse(hn::FirstN(words, count - n), load(from + n), hn::Set(words, from[0])));
    return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(integers, INT32_MAX)));
  };
  auto least = ranks_at(0), most = least;
  for (std::uint32_t n = step; n < count; n += step) {
    least = hn::Min(least, ranks_at(n));
    most = hn::Max(most, ranks_at(n));
  }
  most = hn::MaxOfLanes(integers, most);
  constexpr std::int32_t infinity = 0x7F800000;
  if (hn::GetLane(most) > infinity || hn::GetLane(hn::MinOfLanes(integers, least)) < ~infinity) return count;
  for (std::uint32_t n = 0;; n += step) {
    const std::intptr_t found = hn::FindFirstTrue(integers, hn::Eq(ranks_at(n), most));
    if (found >= 0) return n + found;
  }
}

template <class Element>
void compress(Element* to, const Element* from, const Lanes& lanes) {
  const std::uint64_t* const mask = lanes.words;
  for (std::uint32_t word = lanes.first, end = lanes.end; word < end; ++word) {
    const Element* source = from + 64 * word;
    for (std::uint64_t bits = mask[word]; bits != 0; bits >>= step, source += step) {
      store(to, keep_lanes(load(source), bits));
      to += hwy::PopCount(bits & ((std::uint64_t{1} << step) - 1));
    }
  }
}

void gather(Word* to, const Word* table, const Word* indices, std::uint32_t count) {
  std::uint32_t n = 0;
  for (; n + step <= count; n += step) {
    // Neighbours mostly want neighbouring rows, and a shuffle is many times faster than a gather.
    const Vector wanted = load(indices + n), offsets = hn::Sub(wanted, hn::Set(words, indices[n]));
    if (hn::AllTrue(words, hn::Lt(offsets, hn::Set(words, step)))) {
      store(to + n, hn::TableLookupLanes(load(table + indices[n]), hn::IndicesFromVec(words, offsets)));
    } else {
      store(to + n, hn::GatherIndex(words, table, hn::BitCast(integers, wanted)));
    }
  }
  for (; n < count; ++n) to[n] = table[indices[n]];
}

Bounds bounds(const Word* from, std::uint32_t count) {
  const auto* values = reinterpret_cast<const std::int32_t*>(from);
  if (count < step)
    return {*std::min_element(values, values + count), *std::max_element(values, values + count)};
  auto low = hn::LoadU(integers, values + count - step), high = low;
  for (std::uint32_t n = 0; n + step < count; n += step) {
    low = hn::Min(low, hn::LoadU(integers, values + n));
    high = hn::Max(high, hn::LoadU(integers, values + n));
  }
  return {hn::GetLane(hn::MinOfLanes(integers, low)), hn::GetLane(hn::MaxOfLanes(integers, high))};
}

std::uint32_t intersect(std::uint64_t* mask, const std::uint64_t* live, std::uint32_t count) {
  std::uint32_t lanes = 0;
  for (std::uint32_t word = 0; word < count; ++word) lanes += hwy::PopCount(mask[word] &= live[word]);
  return lanes;
}

/// Results go by way of a local array, so that the compiler need not prove that `to` overlaps nothing.
template <class Compute>
HWY_FLATTEN void compute_lanes(Word* to, std::uint32_t count, const Vectors& first, const Vectors& second,
                               const Vectors& third) {
  Vectors a = first, b = second, c = third;
  for (; count > 0;
       --count, to += widest_vector, a.words += a.stride, b.words += b.stride, c.words += c.stride) {
    std::array<Word, widest_vector> results;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < widest_vector; ++lane)
      results[lane] = Compute{}(a.words[lane], b.words[lane], c.words[lane]);
    for (std::size_t lane = 0; lane < widest_vector; lane += step) store(to + lane, load(&results[lane]));
  }
}

[[maybe_unused]] void fuse_lanes(Word* to, std::uint32_t count, const Vectors& a, const Vectors& b,
                                 const Vectors& c) {
  for (std::size_t vector = 0; vector < count; ++vector) {
    for (std::size_t lane = 0; lane < widest_vector; lane += step) {
      const auto of = [&](const Vectors& from) HWY_ATTR {
        return hn::BitCast(reals, load(from.words + vector * from.stride + lane));
      };
      store(to + vector * widest_vector + lane, hn::BitCast(words, hn::MulAdd(of(a), of(b), of(c))));
    }
  }
}

LaneFunction arithmetic(ir::Op op, bool on_floats) {
  // On the others, Highway's would round twice.
  if (op == ir::Op::fused && (HWY_TARGET & (HWY_AVX2 | HWY_AVX3 | HWY_NEON)) != 0) return fuse_lanes;
  LaneFunction function = nullptr;
  ir::visit_operation(op, on_floats, [&]<class Compute>(Compute) { function = compute_lanes<Compute>; });
  return function;
}

void look_up(Word* to, std::uint32_t count, const Vectors& indices, const Table& table) {
  if (indices.stride == 0)
    return fill(to, count * widest_vector, table.data[std::min(indices.words[0], table.last)]);
  for (std::uint32_t n = 0; n < count * widest_vector; n += step) {
    const Vector rows = hn::Min(load(indices.words + n), hn::Set(words, table.last));
    store(to + n, hn::GatherIndex(words, table.data, hn::BitCast(integers, rows)));
  }
}

void to_bits(std::uint16_t* to, std::uint32_t count, const Vectors& mask) {
  for (std::uint32_t vector = 0; vector < count; ++vector) {
    unsigned bits = 0;
    for (std::uint32_t lane = 0; lane < widest_vector; lane += step) {
      std::uint64_t some = 0;
      hn::StoreMaskBits(words, hn::Ne(load(mask.words + vector * mask.stride + lane), hn::Zero(words)),
                        reinterpret_cast<std::uint8_t*>(&some));
      bits |= some << lane;
    }
    const auto all = static_cast<std::uint16_t>(bits);
    std::memcpy(to + vector, &all, sizeof all);
  }
}

constexpr LaneOps ops{fill,
                      count_up,
                      add,
                      add_to_each<Word, std::uint8_t>,
                      narrow,
                      compress<Word>,
                      compress<std::uint8_t>,
                      gather,
                      bounds,
                      sum,
                      find_greatest,
                      intersect,
                      arithmetic,
                      look_up,
                      to_bits};

}  // namespace
}  // namespace sparkjit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sparkjit {

const LaneOps& lane_ops([[maybe_unused]] Isa isa) {
#if HWY_ARCH_X86
  if (isa == Isa::avx512) return N_AVX3::ops;
  if (isa == Isa::avx2) return N_AVX2::ops;
#endif
  return HWY_STATIC_DISPATCH(ops);
}

}  // namespace sparkjit
#endif
