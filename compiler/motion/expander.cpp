#include "expander.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "limits.hpp"
#include "stack_room.hpp"

namespace sparkjit::motion {
namespace {

const Signature* find_host_word(const Datum& symbol, const SceneFacts& facts) {
  const auto found = std::ranges::find(facts.host_words, symbol.word,
                                       [](const Signature& word) { return fold_case(word.name); });
  return found != facts.host_words.end() && !is_in_prelude(symbol) ? &*found : nullptr;
}

std::string_view bare(const Parameter& parameter) {
  return std::string_view(parameter.name->word).substr(parameter.is_keyword ? 1 : 0);
}

std::size_t count_required(const Function& function) {
  return std::ranges::count(function.parameters, nullptr, &Parameter::fallback);
}

std::string wrong_count(std::string_view word, std::size_t least, std::size_t most, std::size_t given) {
  const std::string wanted = least == most  ? fmt::format("{}", least)
                             : most == many ? fmt::format("at least {}", least)
                                            : fmt::format("{} to {}", least, most);
  return fmt::format("{} takes {} argument{}, not {}", quote(word), wanted,
                     (most == many ? least : most) == 1 ? "" : "s", given);
}

}  // namespace

Term Use::operator[](std::size_t n) const { return expander.expand(arguments[n], scope); }
Operand Use::number_at(std::size_t n) const { return expander.types.as_number((*this)[n]); }
Operand Use::condition_at(std::size_t n) const { return expander.expand_condition(arguments[n], scope); }
Operand Use::name_at(std::size_t n) const { return expander.expand_name(arguments[n], scope); }
Term Use::body_from(std::size_t first) const { return expander.expand_body(arguments.subspan(first), scope); }

Expander::Expander(const Request& checked, const Surroundings& surroundings, Diagnostics& diagnostics)
    : request(checked),
      facts(surroundings.facts),
      symbols(surroundings.symbols),
      schema(surroundings.schema),
      errors(context, diagnostics),
      scopes(request.own, surroundings.shared, facts.host_words, schema, tree) {
  tree.code().role = request.role;
  tree.code().budget = facts.budget;
  if (!request.forms.empty()) context.form = request.forms.data();
  context.events.push_back(types.event_variable());
}

Expander::Deeper::Deeper(Expander& expander) : depth_(expander.depth_) {
  constexpr std::size_t least_stack_room = 48 << 10;
  // This takes more stack than anything that later walks the tree. Asking is slow the first time.
  if (++depth_ > 8 && stack_room() < least_stack_room) {
    expander.errors.fault("forms nest too deeply here for this thread's stack");
    throw TooLarge{};
  }
  if (depth_ <= limits::expanded_nesting) return;
  expander.errors.fault(
      fmt::format("forms nest past the limit of {} here once calls are expanded; recursion is not allowed, "
                  "and each handler or clause counts as a level",
                  limits::expanded_nesting));
  throw TooLarge{};
}

Term Expander::expand(const Datum& datum, const Scope& scope) {
  const bool is_users = !is_in_prelude(datum);
  const Datum* const outer = context.form;
  if (is_users) context.form = &datum;
  if (tree.size() > limits::operations || ++forms_ > limits::data) {
    errors.fault(fmt::format(
        "this program is past the limit of {} operations, or of {} forms, once its calls are expanded",
        limits::operations, limits::data));
    throw TooLarge{};
  }
  if (++errors.diagnostics().forms_expanded > limits::forms_in_a_load) {
    errors.fault(
        fmt::format("these programs together are past the limit of {} forms once their calls are expanded",
                    limits::forms_in_a_load));
    errors.diagnostics().throw_if_any();
  }
  const Deeper deeper(*this);
  Term term = expand_datum(datum, scope);
  context.form = outer;
  // A name keeps the place where it was written, which is where a misspelling is.
  if (is_users && (term.type != Type::name || term.origin == nullptr)) term.origin = &datum;
  return term;
}

Term Expander::expand_datum(const Datum& datum, const Scope& scope) {
  switch (datum.kind) {
    case Datum::Kind::number: return Term::of(number(datum.number));
    case Datum::Kind::string: return Term::of(name(sprite.intern(datum.text)));
    case Datum::Kind::object: return expand_object(*this, datum, scope);
    case Datum::Kind::symbol: return expand_symbol(datum, scope);
    default: return expand_call(datum, scope);
  }
}

Term Expander::expand_symbol(const Datum& symbol, const Scope& scope) {
  if (const Binding* binding = scopes.find_binding(symbol.word, scope)) {
    if (binding->forms) return expand_body(*binding->forms, binding->forms_scope);
    return binding->is_variable ? binding->term.copied(tree) : binding->term;
  }
  if (symbol.is_keyword())
    return errors.fault(&symbol, fmt::format("the keyword {} is out of place", quote(symbol.text)));

  std::optional<Closure> definition = scopes.find_definition(symbol, scope);
  if (definition && !is_in_prelude(*definition->identity))
    return {.type = Type::function, .closure = std::make_shared<Closure>(std::move(*definition))};

  // Any symbol that starts with % could be a hidden property, so there the words come first.
  if (!symbol.word.starts_with('%') || (!definition && find_built_in(symbol) == nullptr)) {
    if (const std::optional<PropertyId> id = sprite.find_property(symbol)) return sprite.read_property(*id);
  }
  if (!is_called_bare(symbol, definition)) return Term::of(name(sprite.intern(symbol.text)));
  if (symbol.word == "destroy")
    return errors.fault(&symbol, R"(write (destroy) to end the sprite, or "destroy" for the name)");
  return expand_named_call(symbol, symbol, {}, scope);
}

bool Expander::is_called_bare(const Datum& symbol, const std::optional<Closure>& definition) const {
  if (const Signature* const host_word = find_host_word(symbol, facts))
    return host_word->arguments.empty() && host_word->returns != ValueType::nothing &&
           host_word->kind == WordKind::instant;
  if (definition) return count_required(definition->function) == 0;
  const BuiltIn* const built_in = find_built_in(symbol);
  return built_in != nullptr && built_in->most == 0;
}

Term Expander::expand_call(const Datum& form, const Scope& scope) {
  if (form.items.empty()) return errors.fault("an empty form does nothing; expected a word after the '('");
  const Datum& head = form.items[0];
  const Forms arguments = Forms(form.items).subspan(1);
  if (head.is_symbol() && scopes.find_binding(head.word, scope) == nullptr)
    return expand_named_call(form, head, arguments, scope);
  const Term callee = expand(head, scope);
  if (callee.type == Type::function) return call_function(*callee.closure, arguments, scope);
  return types.mismatch(callee, "a word or a function");
}

Term Expander::expand_named_call(const Datum& form, const Datum& head, Forms arguments, const Scope& scope) {
  const std::optional<Closure> definition = scopes.find_definition(head, scope);
  const Use use{*this, tree, form, arguments, scope};
  const Signature* const host_word = find_host_word(head, facts);
  if (host_word != nullptr && (!definition || is_in_prelude(*definition->identity))) {
    const std::size_t least = host_word->min.value_or(host_word->arguments.size());
    const std::size_t most = host_word->rest ? many : host_word->arguments.size();
    if (arguments.size() < least || arguments.size() > most)
      return errors.fault(wrong_count(head.text, least, most, arguments.size()));
    return expand_host_word(use, host_word - facts.host_words.data());
  }
  if (definition) return call_function(*definition, arguments, scope);
  const BuiltIn* const built_in = find_built_in(head);
  if (built_in == nullptr) {
    if (sprite.find_property(head))
      return errors.fault(&head, quote(head.text) + " is a property: write it without brackets, or use set!");
    if (errors.is_reported(&head)) return errors.fault(&head, {});
    return errors.fault(
        &head, "unknown word " + quote(head.text) + suggestion(head.text, scopes.known_words(scope)));
  }
  if (arguments.size() < built_in->least || arguments.size() > built_in->most) {
    return errors.fault(wrong_count(head.text, built_in->least, built_in->most, arguments.size()));
  }
  return built_in->expand(use);
}

Term Expander::call_function(const Closure& closure, Forms arguments, const Scope& caller) {
  const Function& function = closure.function;
  std::vector<std::string_view> keywords;
  for (const Parameter& parameter : function.parameters) {
    if (parameter.is_keyword) keywords.emplace_back(parameter.name->word);
  }
  const std::size_t places = function.parameters.size() - keywords.size(), least = count_required(function);
  const std::size_t placed = function.rest != nullptr
                                 ? arguments.size()
                                 : std::ranges::find_if(arguments, &Datum::is_keyword) - arguments.begin();
  const std::size_t most = function.rest != nullptr ? many : places;
  if (placed < least || placed > most) return errors.fault(wrong_count(closure.name, least, most, placed));
  const std::vector<const Datum*> by_keyword =
      read_keywords(arguments.subspan(placed), keywords, closure.name);

  // Arguments are evaluated in the order in which they are written.
  std::map<const Datum*, Term> values;
  for (const Datum& argument : arguments) {
    if (function.kind != Function::Kind::form && !argument.is_keyword())
      values[&argument] = expand(argument, caller);
  }
  const bool is_lambda = closure.name.empty();
  return enter(closure, is_lambda ? closure.scope.calls : caller.calls, [&](Scope& scope) {
    std::size_t place = 0, keyword = 0;
    for (const Parameter& parameter : function.parameters) {
      const Datum* given = parameter.is_keyword ? by_keyword[keyword++]
                           : place < placed     ? &arguments[place++]
                                                : nullptr;
      if (function.kind == Function::Kind::form) {
        scopes.bind_forms(scope, bare(parameter), {given != nullptr ? given : parameter.fallback, 1},
                          given != nullptr ? caller : scope);
      } else {
        scopes.bind(scope, bare(parameter),
                    given != nullptr ? values[given] : expand(*parameter.fallback, scope));
      }
    }
    if (function.rest != nullptr)
      scopes.bind_forms(scope, function.rest->word, arguments.subspan(place), caller);
  });
}

Term Expander::apply(const Closure& closure, std::vector<Term> arguments) {
  const std::vector<Parameter>& parameters = closure.function.parameters;
  if (arguments.size() < count_required(closure.function) || arguments.size() > parameters.size()) {
    return errors.fault(
        fmt::format("{} calls this function with {} argument(s)", errors.form_name(), arguments.size()));
  }
  return enter(closure, closure.scope.calls, [&](Scope& scope) {
    for (std::size_t n = 0; n < parameters.size(); ++n) {
      scopes.bind(scope, bare(parameters[n]),
                  n < arguments.size() ? arguments[n] : expand(*parameters[n].fallback, scope));
    }
  });
}

Term Expander::call_prelude(std::string_view word, std::vector<Term> arguments) {
  return apply(*scopes.find_definition(prelude().find(word)->second->name(), {}), std::move(arguments));
}

void Expander::try_definition(const Definition& definition, const Definitions* own) {
  context.form = &definition.form;
  const Closure closure = *scopes.find_definition(definition.name(), {.own = own});
  // Where it will be called is not known, so the words that need a form around them pass.
  context.progress = context.state_time = [] { return number(0); };
  context.state_finished = flag(false);
  apply(closure, std::vector(count_required(closure.function), Term::unknown()));
}

Term Expander::enter(const Closure& closure, const CallChain* calls,
                     const std::function<void(Scope&)>& bind_parameters) {
  for (const CallChain* call = calls; call != nullptr; call = call->outer) {
    if (call->function == closure.identity)
      return errors.fault(quote(closure.name) +
                          " calls itself, and recursion is not allowed; use loop or repeat");
  }
  Scope scope = scopes.open_frame(closure.scope);
  scope.frame->is_users = !is_in_prelude(*closure.identity);
  scope.calls = &chains_.emplace_back(CallChain{closure.identity, calls});
  bind_parameters(scope);
  const NestedContext nested(context);
  if (closure.function.kind == Function::Kind::instant)
    context.cannot_wait = "in a defn or a lambda; use defmotion";
  return expand_body(closure.function.body, scope);
}

void Expander::expand_statement(const Datum& datum, const Scope& scope) {
  const Type type = expand(datum, scope).type;
  if ((type == Type::name || type == Type::function) && datum.is_symbol() && !is_in_prelude(datum)) {
    errors.fault(&datum, quote(datum.text) + " does nothing here; a word is called in brackets");
  }
}

Term Expander::expand_body(Forms forms, const Scope& scope, const TreeBuilder::Emitter& ending) {
  Term last;
  for (std::size_t n = 0; n < forms.size(); ++n) {
    if (scopes.is_built_in(forms[n], "on", scope)) {
      const Deeper deeper(*this);
      with_handlers(*this, forms.subspan(n, 1), scope,
                    [&] { expand_body(forms.subspan(n + 1), scope, ending); });
      return {};
    }
    if (n + 1 < forms.size()) {
      expand_statement(forms[n], scope);
    } else {
      last = expand(forms[n], scope);
    }
  }
  ending();
  return last;
}

Operand Expander::expand_condition(const Datum& datum, const Scope& scope) {
  const NestedContext nested(context);
  context.cannot_wait = "in a condition";
  return types.as_condition(expand(datum, scope));
}

NameId Expander::expand_fixed_name(const Datum& datum, const Scope& scope) {
  const Operand id = expand_name(datum, scope);
  const Binding* const binding = scopes.find_binding(datum.word, scope);
  if (id.is_slot && (binding == nullptr || binding->term.type != Type::unknown)) {
    errors.fault(&datum, errors.form_name() + " needs a name that is known at load, not one from a variable");
  }
  return id.is_slot ? 0 : id.value;
}

Operand Expander::expand_name(const Datum& datum, const Scope& scope) {
  const Binding* const binding = datum.is_symbol() ? scopes.find_binding(datum.word, scope) : nullptr;
  if (binding != nullptr && binding->forms && binding->forms->size() == 1)
    return expand_name(binding->forms->front(), binding->forms_scope);
  if (datum.is_symbol() && binding == nullptr && datum.word != "event") {
    if (is_in_prelude(datum)) return name(sprite.intern(datum.text));
    const std::optional<PropertyId> id = schema.find(datum.word);
    if (!id || schema.properties()[*id].type != PropertyType::name) return name(sprite.intern(datum.text));
  }
  return types.as_name(expand(datum, scope));
}

std::vector<const Datum*> Expander::read_keywords(Forms pairs, const std::vector<std::string_view>& known,
                                                  std::string_view word) {
  std::vector<const Datum*> values(known.size());
  for (std::size_t n = 0; n < pairs.size(); n += 2) {
    const Datum& key = pairs[n];
    const std::size_t index = std::ranges::find(known, key.word) - known.begin();
    if (!key.is_keyword()) {
      errors.fault(&key, "expected a keyword here, since keywords and their values come last");
      break;
    }
    if (index == known.size()) {
      errors.fault(&key, fmt::format("{} has no keyword {}{}", quote(word), quote(key.text),
                                     suggestion(key.text, known)));
    } else if (n + 1 == pairs.size() || pairs[n + 1].is_keyword()) {
      errors.fault(&key, quote(key.text) + " needs a value");
      break;
    } else if (std::exchange(values[index], &pairs[n + 1]) != nullptr) {
      errors.fault(&key, quote(key.text) + " is given twice");
    }
  }
  return values;
}

void Expander::intern_program_words() {
  if (std::exchange(has_interned_words_, true)) return;
  const std::function<void(const Datum&)> walk = [&](const Datum& datum) {
    if (!datum.text.empty()) sprite.intern(datum.text);
    std::ranges::for_each(datum.items, std::cref(walk));
  };
  std::ranges::for_each(request.forms, std::cref(walk));
  if (request.own == nullptr) return;
  for (const auto& [word, definition] : *request.own) walk(definition->form);
}

}  // namespace sparkjit::motion
