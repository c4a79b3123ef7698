#pragma once

#include "scopes.hpp"
#include "sprite_access.hpp"

namespace sparkjit::motion {

/// Checks the types of terms, converts between them, and puts them in variables and properties.
class Types {
 public:
  Types(const Schema& schema, TreeBuilder& tree, Context& context, Reporter& errors, const Scopes& scopes,
        SpriteAccess& sprite)
      : schema_(schema), tree_(tree), context_(context), errors_(errors), scopes_(scopes), sprite_(sprite) {}

  // Each reports a term of the wrong type: now if it can, else when the program runs.
  Operand as_number(const Term& term);
  Operand as_condition(const Term& term);
  Operand as_name(const Term& term);
  Term as_vector(const Term& term);
  Term as_any(const Term& term);
  Term as_type(const Term& term, Type type);
  Term mismatch(const Term& term, std::string_view wanted);

  /// An entry that is not set reads as 0 or false, but an event without a payload matches no filter.
  enum class NoValue : std::uint8_t { is_zero, differs };
  Operand equal(const Term& a, const Term& b, NoValue no_value = NoValue::is_zero);
  Term choose(Operand test, const std::function<Term()>& if_true, const std::function<Term()>& if_false);
  void assign(const Term& variable, const Term& value);
  Term event_variable();

  void write_property(PropertyId id, const Term& value);
  /// Does not mind being in a routine, where the property is the child's.
  void set_property(PropertyId id, const Term& value);
  bool has_written_angle() const { return has_written_angle_; }

 private:
  void check_tag(const Term& any, std::initializer_list<Tag> tags, std::string_view wanted);

  const Schema& schema_;
  TreeBuilder& tree_;
  Context& context_;
  Reporter& errors_;
  const Scopes& scopes_;
  SpriteAccess& sprite_;
  bool has_written_angle_ = false;
};

/// An any, from a function that gives each `any_part` in its kind.
Term any_from(const auto& part_of) {
  Term any{Type::any};
  for (const Kind kind : any_kinds)
    any.parts.push_back(part_of(static_cast<std::uint32_t>(any.parts.size()), kind));
  return any;
}

}  // namespace sparkjit::motion
