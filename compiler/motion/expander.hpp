#pragma once

#include "built_ins.hpp"
#include "checker.hpp"
#include "types.hpp"

namespace sparkjit::motion {

class Expander;

/// A use of a built-in.
struct Use {
  Expander& expander;
  TreeBuilder& tree;
  const Datum& form;
  Forms arguments;
  Scope scope;

  Term operator[](std::size_t n) const;
  Operand number_at(std::size_t n) const;
  Operand condition_at(std::size_t n) const;
  /// A symbol that is no variable is a name here, even if it is also a word.
  Operand name_at(std::size_t n) const;
  /// The arguments from `first` on, as a body.
  Term body_from(std::size_t first) const;
};

/// Turns forms into nodes: it resolves symbols and expands calls. Built-ins do the rest with its parts, none
/// of which knows of it.
class Expander {
 public:
  Expander(const Request& checked, const Surroundings& surroundings, Diagnostics& diagnostics);

  /// Thrown once a limit has been reported.
  struct TooLarge {};

  Term expand(const Datum& datum, const Scope& scope);
  /// For a form whose value is not used.
  void expand_statement(const Datum& datum, const Scope& scope);
  /// One form after another, then `ending`. Handlers among the forms last to the end of both.
  Term expand_body(Forms forms, const Scope& scope, const TreeBuilder::Emitter& ending = [] {});
  Operand expand_condition(const Datum& datum, const Scope& scope);
  Operand expand_name(const Datum& datum, const Scope& scope);
  /// A name that must be known at load; 0 if it is not.
  NameId expand_fixed_name(const Datum& datum, const Scope& scope);

  Term apply(const Closure& closure, std::vector<Term> arguments);
  Term call_prelude(std::string_view word, std::vector<Term> arguments);
  /// Expands a definition with arguments of unknown type.
  void try_definition(const Definition& definition, const Definitions* own);
  /// Reports keywords that are not `known`. The values are in the order of `known`, null if not given.
  std::vector<const Datum*> read_keywords(Forms pairs, const std::vector<std::string_view>& known,
                                          std::string_view word);
  /// Those that are yet to be expanded too, for a name that is compared with every known spelling.
  void intern_program_words();

  /// Counts a level of nesting, so that neither this nor a back end can run out of stack.
  class Deeper {
   public:
    explicit Deeper(Expander& expander);
    ~Deeper() { --depth_; }

   private:
    std::size_t& depth_;
  };

  const Request& request;
  const SceneFacts& facts;
  Symbols& symbols;
  Schema& schema;

  Context context;
  TreeBuilder tree{context.form};
  Reporter errors;
  Scopes scopes;
  SpriteAccess sprite{facts, symbols, schema, tree, context, errors};
  Types types{schema, tree, context, errors, scopes, sprite};

 private:
  Term expand_datum(const Datum& datum, const Scope& scope);
  Term expand_symbol(const Datum& symbol, const Scope& scope);
  /// Whether it is a word such as `time` or `speed`, which needs no arguments and so no brackets.
  bool is_called_bare(const Datum& symbol, const std::optional<Closure>& definition) const;
  Term expand_call(const Datum& form, const Scope& scope);
  Term expand_named_call(const Datum& form, const Datum& head, Forms arguments, const Scope& scope);
  Term call_function(const Closure& closure, Forms arguments, const Scope& caller);
  Term enter(const Closure& closure, const CallChain* calls,
             const std::function<void(Scope&)>& bind_parameters);

  std::deque<CallChain> chains_;
  std::size_t forms_ = 0, depth_ = 0;
  bool has_interned_words_ = false;
};

/// The shared variable for a `push_sum`.
inline std::string key_of_sum(std::size_t sum) { return "sum " + std::to_string(sum); }

// What one family of built-ins offers the others.

Term expand_object(Expander& expander, const Datum& object, const Scope& scope);
/// Runs `body` while the `on` forms among `forms` handle their events.
void with_handlers(Expander& expander, Forms forms, const Scope& scope, const TreeBuilder::Emitter& body);
/// For a form that restarts its body, which is its arguments from `first` on: the handlers there last as
/// long as the form. `expand_form` is given the rest of the body.
void with_own_handlers(const Use& use, std::size_t first,
                       const std::function<void(const TreeBuilder::Emitter&)>& expand_form);
/// The bindings of a `let`.
Scope bind_all(Expander& expander, const Datum& bindings, const Scope& outer);
void loop(Expander& expander, const TreeBuilder::Emitter& body, const TreeBuilder::Test& again);
/// Sends a name with a value, as an event or to the blackboard.
void post(Expander& expander, Channel channel, Operand id, const Term& payload);
bool is_self(Expander& expander, Operand id);
/// The sprite's key, or in a targeted program its target's.
Operand own_key(Expander& expander);
/// Reports a name that is no list's.
Operand list_at(const Use& use, const Datum& datum, bool may_be_map = false);
/// Reports a constant name that is no sprite's.
Operand as_sprite(Expander& expander, Operand id, const Datum* where);
/// Over the flows or the zones.
void for_each_row(Expander& expander, std::uint32_t table, const std::function<void(const Term&)>& body);
/// Runs `body` in every step from now on, with a clock for the words that read a hold's age.
void hold(Expander& expander, const TreeBuilder::Emitter& body);
Term expand_host_word(const Use& use, std::uint32_t word);
void push_with_actuators(Expander& expander);

}  // namespace sparkjit::motion
