#pragma once

// What each pure operation computes for one lane. Constant folding and the evaluator both use these.

#include <cmath>
#include <optional>

#include "ir.hpp"
#include "scalar.hpp"

namespace sparkjit::ir {

inline Word mask(bool holds) { return holds ? ~Word{0} : Word{0}; }
inline std::int32_t whole(Word word) { return static_cast<std::int32_t>(word); }

/// A mask is all ones or 0. `visit` is given a function of three words, of which it may ignore some.
/// Returns false if the operation is not pure arithmetic.
template <class Visit>
bool visit_operation(Op op, bool on_floats, Visit visit) {
#define SPARKJIT_YIELD(expression)                                                               \
  (visit([]([[maybe_unused]] Word a, [[maybe_unused]] Word b, [[maybe_unused]] Word c) -> Word { \
     return expression;                                                                          \
   }),                                                                                           \
   true)
#define SPARKJIT_EITHER(floats, integers) (on_floats ? SPARKJIT_YIELD(floats) : SPARKJIT_YIELD(integers))
  using sparkjit::bits_of, sparkjit::float_of;
  switch (op) {
    case Op::add: return SPARKJIT_EITHER(bits_of(float_of(a) + float_of(b)), a + b);
    case Op::sub: return SPARKJIT_EITHER(bits_of(float_of(a) - float_of(b)), a - b);
    case Op::mul: return SPARKJIT_EITHER(bits_of(float_of(a) * float_of(b)), a * b);
    case Op::div: return SPARKJIT_YIELD(bits_of(float_of(a) / float_of(b)));
    case Op::fused: return SPARKJIT_YIELD(bits_of(sparkjit::fused(float_of(a), float_of(b), float_of(c))));
    case Op::mul_high: return SPARKJIT_YIELD(sparkjit::mul_high(a, b));
    // A double's quotient of two 32-bit integers has the exact whole part, and unlike `%` it makes vectors.
    case Op::wrap:
      return SPARKJIT_YIELD(
          a - b * static_cast<std::int32_t>(static_cast<double>(whole(a)) / std::max(whole(b), 1)));
    case Op::quotient: return SPARKJIT_YIELD(bits_of(sparkjit::quotient(a, float_of(b), float_of(c))));
    case Op::phase: return SPARKJIT_YIELD(bits_of(sparkjit::phase(a, float_of(b))));
    case Op::bit_and: return SPARKJIT_YIELD(a & b);
    case Op::bit_or: return SPARKJIT_YIELD(a | b);
    case Op::bit_xor: return SPARKJIT_YIELD(a ^ b);
    case Op::shift_left: return SPARKJIT_YIELD(a << (b & 31));
    case Op::shift_right: return SPARKJIT_YIELD(a >> (b & 31));
    case Op::equal: return SPARKJIT_EITHER(mask(float_of(a) == float_of(b)), mask(a == b));
    case Op::less: return SPARKJIT_EITHER(mask(float_of(a) < float_of(b)), mask(whole(a) < whole(b)));
    case Op::less_equal: return SPARKJIT_EITHER(mask(float_of(a) <= float_of(b)), mask(whole(a) <= whole(b)));
    case Op::below: return SPARKJIT_YIELD(mask(a < b));
    case Op::select: return SPARKJIT_YIELD((a & b) | (~a & c));
    case Op::sqrt: return SPARKJIT_YIELD(bits_of(std::sqrt(float_of(a))));
    case Op::floor: return SPARKJIT_YIELD(bits_of(std::floor(float_of(a))));
    case Op::to_float: return SPARKJIT_YIELD(bits_of(sparkjit::to_float(a)));
    case Op::truncate:
      return SPARKJIT_YIELD(static_cast<std::int32_t>(
          float_of(a & mask((a & 0x7FFFFFFFU) <= bits_of(0x1.fffffep30F) || a == bits_of(-0x1p31F)))));
    case Op::reinterpret: return SPARKJIT_YIELD(a);
    case Op::constant:
    case Op::load:
    case Op::base:
    case Op::array:
    case Op::lane:
    case Op::lookup:
    case Op::skip:
    case Op::end_skip:
    case Op::merge:
    case Op::loop:
    case Op::carry:
    case Op::next:
    case Op::again:
    case Op::store:
    case Op::store_base:
    case Op::store_array:
    case Op::mark:
    case Op::argument:
    case Op::call:
    case Op::answer:
    case Op::field:
    case Op::push:
    case Op::parameter:
    case Op::unchanged: break;
  }
  return false;
#undef SPARKJIT_EITHER
#undef SPARKJIT_YIELD
}

}  // namespace sparkjit::ir
