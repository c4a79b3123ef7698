#include "checker.hpp"

#include <algorithm>

#include "expander.hpp"

namespace sparkjit::motion {
namespace {

bool has_wait(const Node& node) { return node.repeats || std::ranges::any_of(node.children, has_wait); }

bool has_handler(const Expander& expander, Forms forms, const Scope& scope) {
  return std::ranges::any_of(forms,
                             [&](const Datum& form) { return expander.is_built_in(form, "on", scope); });
}

/// A program of handlers alone would end before they could run, so it stays for them. So it does for those
/// in a last `let`, which holds what they count.
Term expand_to_the_end(Expander& expander, Forms forms, const Scope& scope) {
  const Forms last = forms.empty() ? Forms() : Forms(forms.back().items);
  if (last.size() > 2 && expander.is_built_in(forms.back(), "let", scope) &&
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
  const Words assigned = find_assigned(request.forms);
  Term value = expand_to_the_end(expander, request.forms, expander.top_scope(assigned));
  if (!request.sends_result) return;
  if (value.type == Type::nothing || value.type > Type::any) value = {};
  expander.send({Channel::result}, expander.as_any(value).parts);
}

ProgramSource source_of(const Request& request, const Expander& expander, const Catalog& catalog) {
  ProgramSource source{
      .is_motion = true, .role = request.role, .body = request.body, .sends_result = request.sends_result};
  const auto print_used = [&](const Definitions& definitions) {
    std::map<std::string_view, const Definition*> used;
    for (const Definition* definition : expander.expanded()) {
      const auto found = definitions.find(definition->name().word);
      if (found != definitions.end() && found->second.get() == definition) used[found->first] = definition;
    }
    std::string text;
    for (const auto& [word, definition] : used) text += to_text(definition->form) + "\n";
    return text;
  };
  source.library = print_used(catalog.shared);
  source.text = (request.own != nullptr ? print_used(*request.own) : "") + to_text(request.forms);
  return source;
}

}  // namespace

ProgramId check_program(const Request& request, Catalog& catalog, Diagnostics& diagnostics) {
  const std::size_t faults_before = diagnostics.reports();
  Expander expander(request, catalog, diagnostics);
  Program program;
  try {
    expand_program(expander, request);
    if (diagnostics.reports() == faults_before) program = expander.finish();
  } catch (const Expander::TooLarge&) {
    return 0;
  }
  if (diagnostics.reports() > faults_before) return 0;
  if (!request.forms.empty()) program.start = request.forms[0].place;
  program.source = source_of(request, expander, catalog);
  return catalog.programs.add(std::move(expander.tree.code()), std::move(program));
}

void check_definitions(const Definitions& definitions, bool are_shared, const Catalog& catalog,
                       Diagnostics& diagnostics) {
  if (definitions.empty()) return;
  // What these would bring into use must not cost the scene anything. Their sprites, lists and points
  // are checked where they are called.
  Catalog scratch{.rate = catalog.rate, .host_words = catalog.host_words};
  scratch.symbols.accept_any_name();
  for (const Property& property : catalog.symbols.properties())
    scratch.symbols.declare_property(property.name, property.type);
  std::set<const Definition*> tried;
  for (const auto& [word, definition] : definitions) {
    if (tried.contains(definition.get())) continue;
    const Request request{.own = are_shared ? nullptr : &definitions, .shared = &catalog.shared};
    Expander expander(request, scratch, diagnostics);
    try {
      expander.try_definition(*definition, request.own);
    } catch (const Expander::TooLarge&) {
      return;
    }
    tried.insert(expander.expanded().begin(), expander.expanded().end());
  }
}

void build_movement(Catalog& catalog) {
  // Routines may bring further properties into use, on which the ones before them depend.
  for (std::size_t properties = 0; std::exchange(properties, catalog.symbols.properties().size()) !=
                                   catalog.symbols.properties().size();) {
    Diagnostics diagnostics;
    const Request request;
    Expander expander(request, catalog, diagnostics);
    TreeBuilder& tree = expander.tree;
    for (const std::string_view word : {"%end-own-run", "%end-targeted-run"}) {
      Routine routine;
      std::vector<Term> sums;
      for (std::size_t n = 0; n < push_sum::count; ++n) {
        sums.push_back(Term::of(tree.new_slot(n == push_sum::any ? Kind::flag : Kind::number)));
        routine.inputs.push_back(sums.back().parts[0].value);
      }
      try {
        routine.body = tree.collect([&] { expander.call_prelude(word, sums); });
      } catch (const Expander::TooLarge&) {
        diagnostics.throw_if_any();
      }
      tree.code().routines.push_back(std::move(routine));
    }
    analyse(tree.code());
    catalog.movement = std::move(tree.code());
    catalog.movement_names = expander.names();
  }
}

}  // namespace sparkjit::motion
