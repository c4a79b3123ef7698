#include <fmt/format.h>

#include <algorithm>

#include "types.hpp"

namespace sparkjit::motion {
namespace {

std::string_view describe(Type type) {
  switch (type) {
    case Type::number: return "a number";
    case Type::flag: return "true or false";
    case Type::name: return "a name";
    case Type::vector: return "a vector";
    case Type::function: return "a function";
    case Type::list: return "a list";
    case Type::any: return "a value from outside the program";
    case Type::mixed: return "of different types in its branches";
    default: return "a form that gives no value";
  }
}

bool is_plain_value(Type type) { return type >= Type::number && type <= Type::any; }

Operand tag(Tag value) { return integer(static_cast<Word>(value)); }

/// Then computing both arms and selecting costs less than branching.
bool is_small_calculation(const Node& arm) {
  return arm.children.size() <= 8 &&
         std::ranges::all_of(arm.children, [](const Node& node) { return node.kind == NodeKind::define; });
}

Type common_type(Type a, Type b) {
  if (a == Type::unknown || b == Type::unknown) return Type::unknown;
  if (a == Type::nothing || b == Type::nothing) return Type::nothing;
  if (!is_plain_value(a) || !is_plain_value(b)) return Type::mixed;
  return a == b ? a : a == Type::any || b == Type::any ? Type::any : Type::mixed;
}

}  // namespace

Term Types::mismatch(const Term& term, std::string_view wanted) {
  if (term.type == Type::unknown) return term;
  const Datum* const origin = term.origin;
  if (term.type != Type::name || origin == nullptr || !origin->is_symbol() || term.parts[0].is_slot ||
      errors_.is_reported(origin)) {
    return errors_.fault(origin, fmt::format("expected {}, but this is {}", wanted, describe(term.type)));
  }
  std::vector<std::string_view> known = scopes_.known_variables();
  const std::vector<std::string_view> words = scopes_.known_words(scopes_.top_scope());
  if (std::ranges::count(words, origin->word) > 0) {
    return errors_.fault(origin, fmt::format("expected {}, but {} is a word, which is called in brackets",
                                             wanted, quote(origin->text)));
  }
  known.insert(known.end(), words.begin(), words.end());
  return errors_.fault(origin, fmt::format("expected {}, but {} is not a variable{}", wanted,
                                           quote(origin->text), suggestion(origin->text, known)));
}

void Types::check_tag(const Term& any, std::initializer_list<Tag> tags, std::string_view wanted) {
  Operand fits = flag(false);
  for (const Tag allowed : tags)
    fits = tree_.either(fits, tree_.equal(any.parts[any_part::tag], tag(allowed)));
  tree_.when(tree_.opposite(fits), [&] {
    const NestedContext nested(context_);
    if (any.origin != nullptr) context_.form = any.origin;
    sprite_.fail(fmt::format("expected {} from {}", wanted, errors_.form_name()));
  });
}

Operand Types::as_number(const Term& term) {
  if (term.type == Type::number) return term.parts[0];
  if (term.type != Type::any) {
    mismatch(term, "a number");
    return tree_.variable(number(0));
  }
  check_tag(term, {Tag::nothing, Tag::number}, "a number");
  return term.parts[any_part::x];
}

Operand Types::as_condition(const Term& term) {
  if (term.type == Type::flag) return term.parts[0];
  if (term.type != Type::any) {
    mismatch(term, "true or false");
    return tree_.variable(flag(false));
  }
  const Operand kind = term.parts[any_part::tag];
  return tree_.either(tree_.either(tree_.equal(kind, tag(Tag::name)), tree_.equal(kind, tag(Tag::vector))),
                      tree_.opposite(tree_.equal(term.parts[any_part::x], number(0))));
}

Operand Types::as_name(const Term& term) {
  if (term.type == Type::name) return term.parts[0];
  if (term.type != Type::any) {
    mismatch(term, "a name");
    return tree_.variable(name(0));
  }
  check_tag(term, {Tag::nothing, Tag::name}, "a name");
  return term.parts[any_part::name];
}

Term Types::as_vector(const Term& term) {
  if (term.type == Type::vector) return term;
  if (term.type != Type::any) {
    mismatch(term, "a vector");
    return Term::vector(number(0), number(0));
  }
  check_tag(term, {Tag::nothing, Tag::vector}, "a vector");
  return Term::vector(term.parts[any_part::x], term.parts[any_part::y], term.parts[any_part::z]);
}

Term Types::as_any(const Term& term) {
  const auto any = [](Tag kind, Operand id, Operand x, Operand y = number(0), Operand z = number(0)) {
    return Term{Type::any, {tag(kind), id, x, y, z}};
  };
  switch (term.type) {
    case Type::any: return term;
    case Type::number: return any(Tag::number, name(0), term.parts[0]);
    case Type::flag: return any(Tag::flag, name(0), tree_.select(term.parts[0], number(1), number(0)));
    case Type::name: return any(Tag::name, term.parts[0], number(0));
    case Type::vector: return any(Tag::vector, name(0), term.parts[0], term.parts[1], term.parts[2]);
    default:
      if (term.type != Type::nothing || term.origin != nullptr)
        mismatch(term, "a number, a name, a vector, true or false");
      return any(Tag::nothing, name(0), number(0));
  }
}

Term Types::as_type(const Term& term, Type type) {
  switch (type) {
    case Type::number: return Term::of(as_number(term));
    case Type::flag: return Term::of(as_condition(term));
    case Type::name: return Term::of(as_name(term));
    case Type::vector: return as_vector(term);
    case Type::any: return as_any(term);
    default: return {type};
  }
}

Operand Types::equal(const Term& a, const Term& b, NoValue no_value) {
  if (a.type == Type::unknown || b.type == Type::unknown) return as_condition(Term::unknown());
  // Of a number and a name, the name is the likelier slip.
  const Type type = a.type == Type::any || b.type == Type::any || !is_plain_value(a.type) ? Type::any
                    : a.type == Type::name && is_plain_value(b.type)                      ? b.type
                                                                                          : a.type;
  const Term left = as_type(a, type), right = as_type(b, type);
  Operand same = flag(true);
  for (std::size_t n = 0; n < (type == Type::vector ? in_picture : left.parts.size()); ++n) {
    Operand agrees = tree_.equal(left.parts[n], right.parts[n]);
    if (type == Type::any && n == any_part::tag && no_value == NoValue::is_zero) {
      for (const Term* side : {&left, &right})
        agrees = tree_.either(agrees, tree_.equal(side->parts[n], integer(static_cast<Word>(Tag::nothing))));
    }
    same = tree_.both(same, agrees);
  }
  return same;
}

void Types::write_property(PropertyId id, const Term& value) {
  errors_.check_has_effects();
  if (tree_.code().role == Role::level_wide)
    sprite_.read_property(id == property::tick ? PropertyId{property::xpos} : id);
  has_written_angle_ = has_written_angle_ || schema_.properties()[id].name == "angle";
  set_property(id, value);
}

void Types::set_property(PropertyId id, const Term& value) {
  if (id == property::tick) errors_.fault("'tick' counts runs, and cannot be set");
  const PropertyType type = schema_.properties()[id].type;
  Operand operand = type == PropertyType::name ? as_name(value) : as_number(value);
  if (type == PropertyType::integer) operand = tree_.to_whole(operand);
  tree_.emit({.kind = NodeKind::set_property, .index = id, .operands = {operand}});
}

void Types::assign(const Term& variable, const Term& value) {
  if (variable.type == Type::unknown) return;
  if (!is_plain_value(variable.type)) {
    errors_.fault(fmt::format("this variable began as {}, so it cannot be set", describe(variable.type)));
    return;
  }
  if (context_.routine != nullptr && variable.parts[0].value < context_.routine->first_slot)
    errors_.check_has_effects();
  const Term fitted = as_type(value, variable.type);
  for (std::size_t n = 0; n < variable.parts.size(); ++n) tree_.assign(variable.parts[n], fitted.parts[n]);
}

Term Types::choose(Operand test, const std::function<Term()>& if_true,
                   const std::function<Term()>& if_false) {
  std::array<Term, 2> values;
  std::array arms{tree_.collect([&] { values[0] = if_true(); }),
                  tree_.collect([&] { values[1] = if_false(); })};
  // An arm that stops the program has no say in the type.
  for (std::size_t n = 0; n < 2; ++n) {
    const std::vector<Node>& nodes = arms[n].children;
    if (nodes.empty() || nodes.back().kind != NodeKind::halt || !is_plain_value(values[1 - n].type)) continue;
    values[n] = values[1 - n];
    for (Operand& part : values[n].parts) part = {part.kind};
  }
  Term result{common_type(values[0].type, values[1].type)};
  if (!is_plain_value(result.type)) {
    tree_.branch(test, std::move(arms[0]), std::move(arms[1]));
    return result;
  }
  for (std::size_t n = 0; n < 2; ++n)
    tree_.emit_into(arms[n], [&] { values[n] = as_type(values[n], result.type); });

  const bool selects = std::ranges::all_of(arms, is_small_calculation);
  for (std::size_t n = 0; selects && n < 2; ++n) tree_.splice(std::move(arms[n]));
  for (std::size_t part = 0; part < values[0].parts.size(); ++part) {
    const Operand a = values[0].parts[part], b = values[1].parts[part];
    if (selects || a == b || !test.is_slot) {
      result.parts.push_back(tree_.select(test, a, b));
      continue;
    }
    result.parts.push_back(tree_.variable({a.kind}));
    for (std::size_t n = 0; n < 2; ++n)
      tree_.emit_into(arms[n], [&] { tree_.assign(result.parts.back(), values[n].parts[part]); });
  }
  if (!selects) tree_.branch(test, std::move(arms[0]), std::move(arms[1]));
  return result;
}

Term Types::event_variable() {
  return any_from([&](std::uint32_t /*part*/, Kind kind) { return tree_.lifelong(kind); });
}

}  // namespace sparkjit::motion
