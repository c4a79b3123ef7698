#include "checker.hpp"

#include <algorithm>

#include "expander.hpp"

namespace sparkjit::motion {
namespace {

bool has_wait(const Node& node) { return node.repeats || std::ranges::any_of(node.children, has_wait); }

bool has_handler(const Expander& expander, Forms forms, const Scope& scope) {
  return std::ranges::any_of(
      forms, [&](const Datum& form) { return expander.scopes.is_built_in(form, "on", scope); });
}

/// A program of handlers alone would end before they could run, so it stays for them. So it does for those
/// in a last `let`, which holds what they count.
Term expand_to_the_end(Expander& expander, Forms forms, const Scope& scope) {
  const Forms last = forms.empty() ? Forms() : Forms(forms.back().items);
  if (last.size() > 2 && expander.scopes.is_built_in(forms.back(), "let", scope) &&
      has_handler(expander, last.subspan(2), scope)) {
    expander.expand_body(forms.first(forms.size() - 1), scope, [&] {
      expand_to_the_end(expander, last.subspan(2), bind_all(expander, last[1], scope));
    });
    return {};
  }
  return expander.expand_body(forms, scope, [&] {
    if (has_handler(expander, forms, scope) && !has_wait(expander.tree.open_sequence()))
      expander.tree.wait_forever();
  });
}

void expand_program(Expander& expander, const Request& request) {
  const SymbolSet assigned = find_assigned(request.forms);
  Term value = expand_to_the_end(expander, request.forms, expander.scopes.top_scope(&assigned));
  if (!request.sends_result) return;
  if (value.type == Type::nothing || value.type > Type::any) value = {};
  expander.sprite.send({Channel::result}, expander.types.as_any(value).parts);
}

/// What every run of the program ends with, before the scene's movement.
void end_program(Expander& expander) {
  TreeBuilder& tree = expander.tree;
  Code& code = tree.code();
  tree.emit_into(code.after, [&] {
    if (code.role == Role::sprite) push_with_actuators(expander);
    if (code.role != Role::level_wide && expander.types.has_written_angle())
      expander.call_prelude("%unwind", {});
  });
  for (std::size_t n = 0; n < push_sum::any; ++n)
    code.pushes.push_back(expander.sprite.find_shared_variable(key_of_sum(n)).value_or(number(0)));
  code.pushes.push_back(flag(std::ranges::any_of(code.pushes, &Operand::is_slot)));
}

/// Those of `definitions` that the program has used.
std::string print_used(const Definitions& definitions, const Expander& expander) {
  std::map<std::string_view, const Definition*> used;
  for (const Definition* definition : expander.scopes.expanded()) {
    const auto found = definitions.find(definition->name().word);
    if (found != definitions.end() && found->second.get() == definition) used[found->first] = definition;
  }
  std::string text;
  for (const auto& [word, definition] : used) text += to_text(definition->form) + "\n";
  return text;
}

/// Saved states hold these, so they must never change.
std::vector<std::uint32_t> hash_forms(const std::vector<const Datum*>& forms) {
  std::map<const Datum*, Word> known{{nullptr, 0}};
  std::vector<std::uint32_t> hashes;
  for (const Datum* const form : forms) {
    const auto [entry, is_new] = known.try_emplace(form, 0);
    for (const char letter : is_new ? fold_case(to_text(*form)) : "")
      entry->second = random::mix(entry->second + static_cast<unsigned char>(letter));
    hashes.push_back(entry->second);
  }
  return hashes;
}

Routine movement_routine(Expander& expander, std::string_view word) {
  Routine routine;
  std::vector<Term> sums;
  for (std::size_t n = 0; n < push_sum::count; ++n) {
    sums.push_back(Term::of(expander.tree.new_slot(n == push_sum::any ? Kind::flag : Kind::number)));
    routine.inputs.push_back(sums.back().parts[0].value);
  }
  try {
    Node body = expander.tree.collect([&] { expander.call_prelude(word, sums); });
    // A routine has nothing that runs before it.
    routine.body = expander.tree.code().before;
    std::ranges::move(body.children, std::back_inserter(routine.body.children));
  } catch (const Expander::TooLarge&) {
    expander.errors.diagnostics().throw_if_any();
  }
  return routine;
}

}  // namespace

std::optional<Checked<Code>> check_program(const Request& request, const Surroundings& surroundings,
                                           Diagnostics& diagnostics) {
  const std::size_t faults_before = diagnostics.reports();
  Expander expander(request, surroundings, diagnostics);
  try {
    expand_program(expander, request);
    if (diagnostics.reports() == faults_before) end_program(expander);
  } catch (const Expander::TooLarge&) {
    return std::nullopt;
  }
  if (diagnostics.reports() > faults_before) return std::nullopt;
  analyse(expander.tree.code());
  expander.sprite.links.state_owners = hash_forms(expander.tree.take_state_owners());
  if (!request.forms.empty()) expander.sprite.links.start = request.forms[0].place;
  return Checked<Code>{
      std::move(expander.tree.code()), std::move(expander.sprite.links),
      (request.own != nullptr ? print_used(*request.own, expander) : "") + to_text(request.forms),
      print_used(surroundings.shared, expander)};
}

void check_definitions(const Definitions* own, const Surroundings& surroundings, Diagnostics& diagnostics) {
  const Definitions& definitions = own != nullptr ? *own : surroundings.shared;
  if (definitions.empty()) return;
  // What these would bring into use must not cost the scene anything. Their sprites, lists and points
  // are checked where they are called.
  const SceneFacts facts{.rate = surroundings.facts.rate, .host_words = surroundings.facts.host_words};
  Symbols symbols;
  symbols.accept_any_name();
  Schema schema = surroundings.schema;
  std::set<const Definition*> tried;
  for (const auto& [word, definition] : definitions) {
    if (tried.contains(definition.get())) continue;
    const Request request{.own = own};
    Expander expander(request, {facts, symbols, schema, surroundings.shared}, diagnostics);
    try {
      expander.try_definition(*definition, own);
    } catch (const Expander::TooLarge&) {
      return;
    }
    tried.insert(expander.scopes.expanded().begin(), expander.scopes.expanded().end());
  }
}

Checked<Code> build_movement(const Surroundings& surroundings) {
  for (;;) {
    const std::size_t properties = surroundings.schema.properties().size();
    Diagnostics diagnostics;
    const Request request;
    Expander expander(request, surroundings, diagnostics);
    Code& code = expander.tree.code();
    for (const std::string_view word : {"%end-own-run", "%end-targeted-run"}) {
      Routine routine = movement_routine(expander, word);
      code.routines.push_back(std::move(routine));
    }
    // Routines may bring further properties into use, on which the ones before them depend.
    if (surroundings.schema.properties().size() != properties) continue;
    code.before = {};
    analyse(code);
    return {std::move(code), std::move(expander.sprite.links)};
  }
}

}  // namespace sparkjit::motion
