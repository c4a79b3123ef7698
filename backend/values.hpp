#pragma once

#include "sparkjit/block.hpp"
#include "sparkjit/value.hpp"
#include "symbols.hpp"
#include "world_tables.hpp"

// Between the host's values and the words that programs hold.
namespace sparkjit {

using Any = std::array<Word, any_part::count>;

/// An event, a parameter or an entry of the blackboard.
struct NamedValue {
  NameId name = 0;
  Any value{};
};

Any to_any(const Value& value, Symbols& symbols);
Value to_value(const Any& any, const Symbols& symbols);

/// All NaNs are one.
inline Word canonical(Word float_bits) {
  return (float_bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FC00000U : float_bits;
}

// Orders that are the same in every process: names go by their spelling in lower case, and NaN is greatest.
inline Word rank_of_number(Word float_bits) {
  const Word bits = canonical(float_bits);
  return bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
}
std::strong_ordering compare_names(NameId a, NameId b, const Symbols& symbols);
std::strong_ordering compare(const Any& a, const Any& b, const Symbols& symbols);

/// For a property of a sprite: rounded toward zero if it holds integers.
Word to_word(double value, bool is_float);
/// For a frame that the host sets. -1 hides even a sprite of one frame, which would wrap it to 0.
inline Word reduced_frame(Word frame, Word frames) { return frame == ~Word{0} ? frame : wrap(frame, frames); }
inline double to_double(Word word, bool is_float) {
  return ColumnView{.base = word, .is_float = is_float}[0];
}

}  // namespace sparkjit
