#include <fmt/format.h>

#include "expander.hpp"

// Sequences, choices, bindings, loops and branches that run together.
namespace sparkjit::motion {
namespace {

/// The prelude leaves out an arm that cannot be taken, so that it brings no property into use. A user's
/// arms are both checked.
Term choose(const Use& use, Operand test, const std::function<Term()>& if_true,
            const std::function<Term()>& if_false) {
  if (is_in_prelude(use.form) && !test.is_slot) return test.is(1) ? if_true() : if_false();
  return use.expander.types.choose(test, if_true, if_false);
}

Term nothing() { return {}; }

Term expand_if(const Use& use) {
  return choose(
      use, use.condition_at(0), [&] { return use[1]; },
      [&] { return use.arguments.size() > 2 ? use[2] : Term{}; });
}

template <bool wanted>
Term expand_when(const Use& use) {
  const Operand test = use.condition_at(0);
  const auto body = [&] {
    // Its value is dropped, so a last symbol may be a call without its brackets.
    const Forms statements = use.arguments.subspan(1);
    if (statements.empty() || !statements.back().is_symbol()) return use.body_from(1);
    return use.expander.expand_body(statements.first(statements.size() - 1), use.scope,
                                    [&] { use.expander.expand_statement(statements.back(), use.scope); });
  };
  choose(use, wanted ? test : use.tree.opposite(test), body, nothing);
  return {};
}

Term expand_clauses(const Use& use, Forms clauses) {
  Expander& expander = use.expander;
  if (clauses.empty()) return {};
  const Datum& clause = clauses[0];
  if (!clause.is_list() || clause.items.empty())
    return expander.errors.fault(&clause, "a clause of 'cond' is (condition body...)");
  const auto body = [&] { return expander.expand_body(Forms(clause.items).subspan(1), use.scope); };
  if (clause.head() == "else" && expander.scopes.find_binding("else", use.scope) == nullptr) {
    return clauses.size() == 1 ? body() : expander.errors.fault(&clause, "'else' must be the last clause");
  }
  const Expander::Deeper deeper(expander);
  return choose(use, expander.expand_condition(clause.items[0], use.scope), body,
                [&] { return expand_clauses(use, clauses.subspan(1)); });
}

/// `and` stops at false, and `or` at true.
template <bool stop>
Term expand_logic(const Use& use) {
  Operand result = flag(!stop);
  for (std::size_t n = 0; n < use.arguments.size(); ++n) {
    const auto next = [&] { return Term::of(use.condition_at(n)); };
    result = choose(use, stop ? use.tree.opposite(result) : result, next, [] {
               return Term::of(flag(stop));
             }).parts[0];
  }
  return Term::of(result);
}

Term expand_let(const Use& use) {
  return use.expander.expand_body(use.arguments.subspan(1),
                                  bind_all(use.expander, use.arguments[0], use.scope));
}

Term expand_set(const Use& use) {
  Expander& expander = use.expander;
  const Datum& target = use.arguments[0];
  if (!target.is_symbol())
    return expander.errors.fault(&target, "'set!' takes a variable or a property first");
  const Term value = use[1];
  if (const Binding* binding = expander.scopes.find_binding(target.word, use.scope)) {
    expander.types.assign(binding->term, value);
  } else if (const std::optional<PropertyId> id = expander.sprite.find_property(target)) {
    expander.types.write_property(*id, value);
  } else {
    expander.errors.fault(&target, quote(target.text) + " is not a variable or a property" +
                                       suggestion(target.text, expander.scopes.known_variables()));
  }
  return {};
}

Term expand_loop(const Use& use) {
  with_own_handlers(use, 0, [&](const TreeBuilder::Emitter& body) { loop(use.expander, body, always); });
  return {};
}

Term expand_repeat(const Use& use) {
  TreeBuilder& tree = use.tree;
  const Operand count = tree.compute(Op::to_integer, Kind::integer, {use.number_at(0)});
  tree.when(tree.less(integer(0), count), [&] {
    const Operand left = tree.variable(count);
    with_own_handlers(use, 1, [&](const TreeBuilder::Emitter& body) {
      loop(use.expander, body, [&] {
        tree.assign(left, tree.subtract(left, integer(1)));
        return tree.less(integer(0), left);
      });
    });
  });
  return {};
}

template <NodeKind kind>
Term expand_together(const Use& use) {
  Expander& expander = use.expander;
  with_handlers(expander, use.arguments, use.scope, [&] {
    Node node{.kind = kind};
    for (const Datum& branch : use.arguments) {
      if (expander.scopes.is_built_in(branch, "on", use.scope)) continue;
      const NestedContext nested(expander.context);
      if (kind == NodeKind::par) expander.context.events.push_back(expander.types.event_variable());
      node.children.push_back(use.tree.collect([&] {
        if (kind == NodeKind::par)
          expander.types.assign(expander.context.events.back(), expander.context.events.end()[-2]);
        expander.expand_statement(branch, use.scope);
      }));
    }
    if (!node.children.empty()) use.tree.emit(std::move(node));
  });
  return {};
}

Term expand_lambda(const Use& use) {
  const Function function = Function::parse(Function::Kind::instant, use.arguments[0],
                                            use.arguments.subspan(1), use.expander.errors.diagnostics());
  return {.type = Type::function,
          .closure = std::make_shared<Closure>(Closure{&use.form, function, use.scope})};
}

Term top_level_only(const Use& use) {
  return use.expander.errors.fault(use.expander.errors.form_name() +
                                   " belongs at the top level of its source");
}

constexpr std::array flow_built_ins{
    BuiltIn{"seq", 0, many, [](const Use& use) { return use.body_from(0); }},
    BuiltIn{"if", 2, 3, expand_if},
    BuiltIn{"when", 1, many, expand_when<true>},
    BuiltIn{"unless", 1, many, expand_when<false>},
    BuiltIn{"cond", 1, many, [](const Use& use) { return expand_clauses(use, use.arguments); }},
    BuiltIn{"and", 0, many, expand_logic<false>},
    BuiltIn{"or", 0, many, expand_logic<true>},
    BuiltIn{"not", 1, 1, [](const Use& use) { return Term::of(use.tree.opposite(use.condition_at(0))); }},
    BuiltIn{"true", 0, 0, [](const Use&) { return Term::of(flag(true)); }},
    BuiltIn{"false", 0, 0, [](const Use&) { return Term::of(flag(false)); }},
    BuiltIn{"let", 1, many, expand_let},
    BuiltIn{"set!", 2, 2, expand_set},
    BuiltIn{"loop", 0, many, expand_loop},
    BuiltIn{"repeat", 1, many, expand_repeat},
    BuiltIn{"par", 0, many, expand_together<NodeKind::par>},
    BuiltIn{"race", 1, many, expand_together<NodeKind::race>},
    BuiltIn{"lambda", 1, many, expand_lambda},
    BuiltIn{"defn", 1, many, top_level_only},
    BuiltIn{"defmotion", 1, many, top_level_only},
    BuiltIn{"bind", 1, many,
            [](const Use& use) {
              return use.expander.errors.fault(
                  "'bind' belongs at the top level of a [[motion]] source or a module");
            }},
};

}  // namespace

Scope bind_all(Expander& expander, const Datum& bindings, const Scope& outer) {
  Scope scope = expander.scopes.open_frame(outer);
  if (!bindings.is_list()) expander.errors.fault(&bindings, "bindings are written ((name value) ...)");
  for (const Datum& binding : bindings.items) {
    if (!binding.is_list() || binding.items.size() != 2 || !binding.items[0].is_symbol() ||
        binding.items[0].is_keyword()) {
      expander.errors.fault(&binding, "bindings are written ((name value) ...)");
      break;
    }
    expander.scopes.bind(scope, binding.items[0].word, expander.expand(binding.items[1], scope));
  }
  return scope;
}

void loop(Expander& expander, const TreeBuilder::Emitter& body, const TreeBuilder::Test& again) {
  TreeBuilder& tree = expander.tree;
  Node node{.kind = NodeKind::loop};
  node.children.push_back(tree.collect(body));
  node.children.push_back(tree.collect([&] { node.operands.push_back(again()); }));
  node.children.push_back(tree.collect([&] {
    expander.sprite.fail(fmt::format("{} went past the budget of {} rounds without a wait",
                                     expander.errors.form_name(), expander.facts.budget));
  }));
  tree.emit(std::move(node));
}

std::span<const BuiltIn> flow_forms() { return flow_built_ins; }

}  // namespace sparkjit::motion
