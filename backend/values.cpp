#include "values.hpp"

#include <algorithm>

namespace sparkjit {

Any to_any(const Value& value, Symbols& symbols) {
  const auto any = [](Tag tag, NameId name, const Vector& parts) {
    const auto bits = [&](std::size_t n) { return canonical(bits_of(flush_denormal(parts[n]))); };
    return Any{static_cast<Word>(tag), name, bits(0), bits(1), bits(2)};
  };
  if (const bool* flag = std::get_if<bool>(&value)) return any(Tag::flag, 0, {*flag ? 1.0F : 0.0F});
  if (const float* number = std::get_if<float>(&value)) return any(Tag::number, 0, {*number});
  if (const auto* name = std::get_if<std::string>(&value)) return any(Tag::name, symbols.intern(*name), {});
  if (const Vector* vector = std::get_if<Vector>(&value)) return any(Tag::vector, 0, *vector);
  return {};
}

Value to_value(const Any& any, const Symbols& symbols) {
  const auto part = [&](std::size_t n) { return float_of(canonical(any[n])); };
  switch (static_cast<Tag>(any[any_part::tag])) {
    case Tag::flag: return part(any_part::x) != 0;
    case Tag::number: return part(any_part::x);
    case Tag::name: return symbols.spelling(any[any_part::name]);
    case Tag::vector: return Vector{part(any_part::x), part(any_part::y), part(any_part::z)};
    default: return {};
  }
}

std::strong_ordering compare_names(NameId a, NameId b, const Symbols& symbols) {
  return a == b ? std::strong_ordering::equal
                : fold_case(symbols.spelling(a)) <=> fold_case(symbols.spelling(b));
}

std::strong_ordering compare(const Any& a, const Any& b, const Symbols& symbols) {
  std::strong_ordering order = a[any_part::tag] <=> b[any_part::tag];
  if (std::is_eq(order)) order = compare_names(a[any_part::name], b[any_part::name], symbols);
  for (std::size_t part = any_part::x; part < any_part::count && std::is_eq(order); ++part)
    order = rank_of_number(a[part]) <=> rank_of_number(b[part]);
  return order;
}

Word to_word(double value, bool is_float) {
  if (is_float) return bits_of(flush_denormal(static_cast<float>(value)));
  return std::isnan(value) ? 0 : static_cast<std::int32_t>(std::clamp<double>(value, INT32_MIN, INT32_MAX));
}

}  // namespace sparkjit
