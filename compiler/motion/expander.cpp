#include "expander.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "limits.hpp"
#include "stack_room.hpp"

// Names and calls. expander_values.cpp has types, and expander_sprite.cpp what reaches outside.
namespace sparkjit::motion {
namespace {

const std::unordered_map<std::string_view, BuiltIn>& built_ins() {
  static const auto by_word = [] {
    std::unordered_map<std::string_view, BuiltIn> all;
    for (const auto family : {flow_forms, time_forms, event_forms, maths_forms, world_forms, spawn_forms,
                              collision_forms, field_forms, body_forms}) {
      for (const BuiltIn& built_in : family()) all.emplace(built_in.word, built_in);
    }
    return all;
  }();
  return by_word;
}

/// Words that start with % are the prelude's own.
bool may_name(const Datum& symbol) { return !symbol.word.starts_with('%') || is_in_prelude(symbol); }

const BuiltIn* find_built_in(const Datum& symbol) {
  const auto found = built_ins().find(symbol.word);
  return found != built_ins().end() && may_name(symbol) ? &found->second : nullptr;
}

const Signature* find_host_word(const Datum& symbol, const Catalog& catalog) {
  const auto found = std::ranges::find(catalog.host_words, symbol.word,
                                       [](const Signature& word) { return fold_case(word.name); });
  return found != catalog.host_words.end() && !is_in_prelude(symbol) ? &*found : nullptr;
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
Operand Use::number_at(std::size_t n) const { return expander.as_number((*this)[n]); }
Operand Use::condition_at(std::size_t n) const { return expander.expand_condition(arguments[n], scope); }
Operand Use::name_at(std::size_t n) const { return expander.expand_name(arguments[n], scope); }
Term Use::body_from(std::size_t first) const { return expander.expand_body(arguments.subspan(first), scope); }

Expander::Expander(const Request& request, Catalog& scene_catalog, Diagnostics& diagnostics)
    : catalog(scene_catalog),
      request_(request),
      shared_(request.shared != nullptr ? *request.shared : catalog.shared),
      diagnostics_(diagnostics) {
  tree.code().role = request.role;
  tree.code().budget = catalog.budget;
  if (!request.forms.empty()) context.form = request.forms.data();
  context.events.push_back(event_variable());
}

Expander::Deeper::Deeper(Expander& expander) : depth_(expander.depth_) {
  constexpr std::size_t least_stack_room = 48 << 10;
  // This takes more stack than anything that later walks the tree. Asking is slow the first time.
  if (++depth_ > 8 && stack_room() < least_stack_room) {
    expander.fault("forms nest too deeply here for this thread's stack");
    throw TooLarge{};
  }
  if (depth_ <= limits::expanded_nesting) return;
  expander.fault(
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
    fault(fmt::format(
        "this program is past the limit of {} operations, or of {} forms, once its calls are expanded",
        limits::operations, limits::data));
    throw TooLarge{};
  }
  if (++diagnostics_.forms_expanded > limits::forms_in_a_load) {
    fault(fmt::format("these programs together are past the limit of {} forms once their calls are expanded",
                      limits::forms_in_a_load));
    diagnostics_.throw_if_any();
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
    case Datum::Kind::string: return Term::of(name(intern(datum.text)));
    case Datum::Kind::object: return expand_object(*this, datum, scope);
    case Datum::Kind::symbol: return expand_symbol(datum, scope);
    default: return expand_call(datum, scope);
  }
}

Term Expander::expand_symbol(const Datum& symbol, const Scope& scope) {
  if (const Binding* binding = find_binding(symbol.word, scope)) {
    if (binding->forms) return expand_body(*binding->forms, binding->forms_scope);
    return binding->is_variable ? read_variable(binding->term) : binding->term;
  }
  if (symbol.is_keyword())
    return fault(&symbol, fmt::format("the keyword {} is out of place", quote(symbol.text)));
  std::optional<Closure> definition = find_definition(symbol, scope);
  if (!definition || is_in_prelude(*definition->identity)) {
    const BuiltIn* const built_in = find_built_in(symbol);
    // Any symbol that starts with % could be a hidden property, so there the words come first.
    if (built_in == nullptr || !symbol.word.starts_with('%')) {
      if (const std::optional<PropertyId> id = find_property(symbol)) return read_property(*id);
    }
    // A word that needs no arguments, such as `time` or `speed`, needs no brackets either.
    const Signature* const host_word = find_host_word(symbol, catalog);
    const bool is_bare_word = host_word != nullptr ? host_word->arguments.empty() &&
                                                         host_word->returns != ValueType::nothing &&
                                                         host_word->kind == WordKind::instant
                              : definition ? count_required(definition->function) == 0
                                           : built_in != nullptr && built_in->most == 0;
    if (is_bare_word && symbol.word == "destroy")
      return fault(&symbol, R"(write (destroy) to end the sprite, or "destroy" for the name)");
    if (is_bare_word) return expand_word(symbol, symbol, {}, scope);
    definition.reset();
  }
  if (definition)
    return {.type = Type::function, .closure = std::make_shared<Closure>(std::move(*definition))};
  return Term::of(name(intern(symbol.text)));
}

Term Expander::expand_call(const Datum& form, const Scope& scope) {
  if (form.items.empty()) return fault("an empty form does nothing; expected a word after the '('");
  const Datum& head = form.items[0];
  const Forms arguments = Forms(form.items).subspan(1);
  if (head.is_symbol() && find_binding(head.word, scope) == nullptr)
    return expand_word(form, head, arguments, scope);
  const Term callee = expand(head, scope);
  if (callee.type == Type::function) return call_function(*callee.closure, arguments, scope);
  return mismatch(callee, "a word or a function");
}

Term Expander::expand_word(const Datum& form, const Datum& head, Forms arguments, const Scope& scope) {
  const std::optional<Closure> definition = find_definition(head, scope);
  const Use use{*this, tree, form, arguments, scope};
  const Signature* const host_word = find_host_word(head, catalog);
  if (host_word != nullptr && (!definition || is_in_prelude(*definition->identity))) {
    const std::size_t least = host_word->min.value_or(host_word->arguments.size());
    const std::size_t most = host_word->rest ? many : host_word->arguments.size();
    if (arguments.size() < least || arguments.size() > most)
      return fault(wrong_count(head.text, least, most, arguments.size()));
    return expand_host_word(use, host_word - catalog.host_words.data());
  }
  if (definition) return call_function(*definition, arguments, scope);
  const BuiltIn* const built_in = find_built_in(head);
  if (built_in == nullptr) {
    if (find_property(head))
      return fault(&head, quote(head.text) + " is a property: write it without brackets, or use set!");
    if (is_reported(&head)) return fault(&head, {});
    return fault(&head, "unknown word " + quote(head.text) + suggestion(head.text, known_words(scope)));
  }
  if (arguments.size() < built_in->least || arguments.size() > built_in->most) {
    return fault(wrong_count(head.text, built_in->least, built_in->most, arguments.size()));
  }
  return built_in->expand(use);
}

std::optional<Closure> Expander::find_definition(const Datum& symbol, const Scope& scope) {
  const Definitions* const shared = is_in_prelude(symbol) ? nullptr : &shared_;
  for (const Definitions* definitions : {scope.own, shared, may_name(symbol) ? &prelude() : nullptr}) {
    if (definitions == nullptr) continue;
    const auto found = definitions->find(symbol.word);
    if (found == definitions->end()) continue;
    const Definition& definition = *found->second;
    expanded_.insert(&definition);
    return Closure{&definition.form,
                   definition.function,
                   {.own = definitions == scope.own ? scope.own : nullptr, .assigned = &definition.assigned},
                   definition.name().text};
  }
  return std::nullopt;
}

bool Expander::is_built_in(const Datum& form, std::string_view word, const Scope& scope) const {
  return form.head() == word && find_binding(word, scope) == nullptr &&
         (scope.own == nullptr || !scope.own->contains(word)) &&
         (is_in_prelude(form) || !shared_.contains(word));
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
  if (placed < least || placed > most) return fault(wrong_count(closure.name, least, most, placed));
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
        bind_forms(scope, bare(parameter), {given != nullptr ? given : parameter.fallback, 1},
                   given != nullptr ? caller : scope);
      } else {
        bind(scope, bare(parameter), given != nullptr ? values[given] : expand(*parameter.fallback, scope));
      }
    }
    if (function.rest != nullptr) bind_forms(scope, function.rest->word, arguments.subspan(place), caller);
  });
}

Term Expander::apply(const Closure& closure, std::vector<Term> arguments) {
  const std::vector<Parameter>& parameters = closure.function.parameters;
  if (arguments.size() < count_required(closure.function) || arguments.size() > parameters.size()) {
    return fault(fmt::format("{} calls this function with {} argument(s)", word(), arguments.size()));
  }
  return enter(closure, closure.scope.calls, [&](Scope& scope) {
    for (std::size_t n = 0; n < parameters.size(); ++n) {
      bind(scope, bare(parameters[n]),
           n < arguments.size() ? arguments[n] : expand(*parameters[n].fallback, scope));
    }
  });
}

Term Expander::call_prelude(std::string_view word, std::vector<Term> arguments) {
  return apply(*find_definition(prelude().find(word)->second->name(), {}), std::move(arguments));
}

void Expander::try_definition(const Definition& definition, const Definitions* own) {
  context.form = &definition.form;
  const Closure closure = *find_definition(definition.name(), {.own = own});
  // Where it will be called is not known, so the words that need a form around them pass.
  context.progress = context.state_time = [] { return number(0); };
  context.state_finished = flag(false);
  apply(closure, std::vector(count_required(closure.function), Term::unknown()));
}

Term Expander::enter(const Closure& closure, const CallChain* calls,
                     const std::function<void(Scope&)>& bind_parameters) {
  for (const CallChain* call = calls; call != nullptr; call = call->outer) {
    if (call->function == closure.identity)
      return fault(quote(closure.name) + " calls itself, and recursion is not allowed; use loop or repeat");
  }
  Scope scope = open_frame(closure.scope);
  scope.frame->is_users = !is_in_prelude(*closure.identity);
  scope.calls = &chains_.emplace_back(CallChain{closure.identity, calls});
  bind_parameters(scope);
  const Nested nested(*this);
  if (closure.function.kind == Function::Kind::instant)
    context.cannot_wait = "in a defn or a lambda; use defmotion";
  return expand_body(closure.function.body, scope);
}

void Expander::expand_statement(const Datum& datum, const Scope& scope) {
  const Type type = expand(datum, scope).type;
  if ((type == Type::name || type == Type::function) && datum.is_symbol() && !is_in_prelude(datum)) {
    fault(&datum, quote(datum.text) + " does nothing here; a word is called in brackets");
  }
}

Term Expander::expand_body(Forms forms, const Scope& scope, const TreeBuilder::Emitter& ending) {
  Term last;
  for (std::size_t n = 0; n < forms.size(); ++n) {
    if (is_built_in(forms[n], "on", scope)) {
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
  const Nested nested(*this);
  context.cannot_wait = "in a condition";
  return as_condition(expand(datum, scope));
}

NameId Expander::expand_fixed_name(const Datum& datum, const Scope& scope) {
  const Operand id = expand_name(datum, scope);
  const Binding* const binding = find_binding(datum.word, scope);
  if (id.is_slot && (binding == nullptr || binding->term.type != Type::unknown)) {
    fault(&datum, word() + " needs a name that is known at load, not one from a variable");
  }
  return id.is_slot ? 0 : id.value;
}

Operand Expander::expand_name(const Datum& datum, const Scope& scope) {
  const Binding* const binding = datum.is_symbol() ? find_binding(datum.word, scope) : nullptr;
  if (binding != nullptr && binding->forms && binding->forms->size() == 1)
    return expand_name(binding->forms->front(), binding->forms_scope);
  if (datum.is_symbol() && binding == nullptr && datum.word != "event") {
    if (is_in_prelude(datum)) return name(intern(datum.text));
    const std::optional<PropertyId> id = symbols().find_property(datum.word);
    if (!id || symbols().properties()[*id].type != PropertyType::name) return name(intern(datum.text));
  }
  return as_name(expand(datum, scope));
}

Scope Expander::open_frame(const Scope& outer) {
  Scope scope = outer;
  scope.frame = &frames_.emplace_back(Frame{outer, outer.frame == nullptr || outer.frame->is_users});
  scope.visible = 0;
  return scope;
}

void Expander::bind(Scope& scope, std::string_view word, Term term) {
  Frame& frame = *scope.frame;
  const bool is_variable = scope.assigned->contains(std::string(word));
  frame.bindings[word].push_back(
      {frame.size, is_variable ? make_variable(term) : std::move(term), is_variable});
  scope.visible = ++frame.size;
}

void Expander::bind_forms(Scope& scope, std::string_view word, Forms forms, const Scope& forms_scope) {
  Frame& frame = *scope.frame;
  frame.bindings[word].push_back({.order = frame.size, .forms = forms, .forms_scope = forms_scope});
  scope.visible = ++frame.size;
}

const Binding* Expander::find_binding(std::string_view word, const Scope& scope) const {
  for (const Scope* inner = &scope; inner->frame != nullptr; inner = &inner->frame->outer) {
    const auto found = inner->frame->bindings.find(word);
    if (found == inner->frame->bindings.end()) continue;
    const auto hidden = std::ranges::lower_bound(found->second, inner->visible, {}, &Binding::order);
    if (hidden != found->second.begin()) return &hidden[-1];
  }
  return nullptr;
}

std::vector<const Datum*> Expander::read_keywords(Forms pairs, const std::vector<std::string_view>& known,
                                                  std::string_view word) {
  std::vector<const Datum*> values(known.size());
  for (std::size_t n = 0; n < pairs.size(); n += 2) {
    const Datum& key = pairs[n];
    const std::size_t index = std::ranges::find(known, key.word) - known.begin();
    if (!key.is_keyword()) {
      fault(&key, "expected a keyword here, since keywords and their values come last");
      break;
    }
    if (index == known.size()) {
      fault(&key,
            fmt::format("{} has no keyword {}{}", quote(word), quote(key.text), suggestion(key.text, known)));
    } else if (n + 1 == pairs.size() || pairs[n + 1].is_keyword()) {
      fault(&key, quote(key.text) + " needs a value");
      break;
    } else if (std::exchange(values[index], &pairs[n + 1]) != nullptr) {
      fault(&key, quote(key.text) + " is given twice");
    }
  }
  return values;
}

std::vector<std::string_view> Expander::known_words(const Scope& scope) const {
  std::vector<std::string_view> words;
  for (const Definitions* definitions : {scope.own, &shared_, &prelude()}) {
    if (definitions == nullptr) continue;
    for (const auto& [word, definition] : *definitions) words.emplace_back(word);
  }
  for (const Signature& host_word : catalog.host_words) words.emplace_back(host_word.name);
  for (const auto& [word, built_in] : built_ins()) words.push_back(word);
  std::erase_if(words, [](std::string_view word) { return word.starts_with('%'); });
  std::ranges::sort(words);
  return words;
}

std::vector<std::string_view> Expander::known_variables() const {
  std::vector<std::string_view> known = catalog.symbols.property_names();
  for (const Frame& frame : frames_) {
    for (const auto& [word, bindings] : frame.bindings) {
      if (frame.is_users) known.push_back(word);
    }
  }
  return known;
}

void Expander::intern_program_words() {
  if (std::exchange(has_interned_words_, true)) return;
  const std::function<void(const Datum&)> walk = [&](const Datum& datum) {
    if (!datum.text.empty()) intern(datum.text);
    std::ranges::for_each(datum.items, std::cref(walk));
  };
  std::ranges::for_each(request_.forms, std::cref(walk));
  if (request_.own == nullptr) return;
  for (const auto& [word, definition] : *request_.own) walk(definition->form);
}

Place Expander::place_to_blame(const Datum* where) const {
  const Datum* const blamed = where == nullptr || is_in_prelude(*where) ? context.form : where;
  return blamed != nullptr ? blamed->place : Place{};
}

Term Expander::fault(const Datum* where, std::string message) {
  diagnostics_.add(place_to_blame(where), std::move(message));
  return Term::unknown();
}

std::string Expander::word() const {
  const Datum& form = *context.form;
  return quote(form.is_list() && !form.items.empty() ? form.items[0].text : form.text);
}

void Expander::check_may_wait() {
  if (!context.cannot_wait.empty())
    fault(fmt::format("{} lasts, but nothing may wait {}", word(), context.cannot_wait));
}

void Expander::check_has_effects() {
  if (context.apart != nullptr)
    fault(fmt::format("{} cannot be used {}, which only calculates", word(), context.apart->where));
}

}  // namespace sparkjit::motion
