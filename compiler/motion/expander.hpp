#pragma once

#include <set>

#include "checker.hpp"
#include "term.hpp"

namespace sparkjit::motion {

class Expander;

/// A use of a built-in word.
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

inline constexpr std::size_t many = SIZE_MAX;

struct BuiltIn {
  std::string_view word;
  std::size_t least, most;
  Term (*expand)(const Use&);
};

std::span<const BuiltIn> flow_forms();
std::span<const BuiltIn> time_forms();
std::span<const BuiltIn> event_forms();
std::span<const BuiltIn> maths_forms();
std::span<const BuiltIn> world_forms();
std::span<const BuiltIn> spawn_forms();
std::span<const BuiltIn> collision_forms();
std::span<const BuiltIn> field_forms();
std::span<const BuiltIn> body_forms();

/// What the forms around a form mean for it.
struct Context {
  const Datum* form = nullptr;   // The innermost that the user wrote.
  std::string_view cannot_wait;  // Says where, if so.
  std::function<Operand()> progress, fade, state_time;
  std::function<Operand()> hold_runs;  // The age of the innermost hold or `for`, as an integer.
  std::optional<Operand> state_finished;
  /// The variables behind `event`, the innermost last. Each branch of a `par` has its own.
  std::vector<Term> events;

  /// Inside a routine: where to put reads of the sprite that it belongs to, and the first of its slots.
  struct Apart {
    std::string_view where;
    Node* reads;
    SlotId first_slot;
    std::map<PropertyId, Operand> properties;
  };
  Apart* apart = nullptr;
};

inline constexpr std::string_view in_host_function = "in a function for the host";

/// Checks forms and spells them as nodes. This is its core: names, calls, types and errors. Each family
/// of built-in words is in a file of its own.
class Expander {
 public:
  Expander(const Request& request, Catalog& catalog, Diagnostics& diagnostics);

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
  /// Whether `form` is a use of that built-in word, and not of something that shadows it.
  bool is_built_in(const Datum& form, std::string_view word, const Scope& scope) const;
  Term apply(const Closure& closure, std::vector<Term> arguments);
  Term call_prelude(std::string_view word, std::vector<Term> arguments);
  /// Expands a definition with arguments of unknown type.
  void try_definition(const Definition& definition, const Definitions* own);

  Scope top_scope(const Words& assigned) const { return {.own = request_.own, .assigned = &assigned}; }
  Scope open_frame(const Scope& outer);
  /// `scope` is of a frame that was opened for this, and is moved past the new binding.
  void bind(Scope& scope, std::string_view word, Term term);
  const Binding* find_binding(std::string_view word, const Scope& scope) const;
  /// Reports keywords that are not `known`. The values are in the order of `known`, null if not given.
  std::vector<const Datum*> read_keywords(Forms pairs, const std::vector<std::string_view>& known,
                                          std::string_view word);

  // Each reports a term of the wrong type: now if it can, else when the program runs.
  Operand as_number(const Term& term);
  Operand as_condition(const Term& term);
  Operand as_name(const Term& term);
  Term as_vector(const Term& term);
  Term as_any(const Term& term);
  Term as_type(const Term& term, Type type);
  Operand equal(const Term& a, const Term& b);
  Term make_variable(const Term& term);
  Term read_variable(const Term& variable);
  void assign(const Term& variable, const Term& value);
  Term choose(Operand test, const std::function<Term()>& if_true, const std::function<Term()>& if_false);

  std::optional<PropertyId> find_property(const Datum& symbol);
  Term read_property(PropertyId id);
  void write_property(PropertyId id, const Term& value);
  /// Does not mind being in a routine, where the property is the child's.
  void set_property(PropertyId id, const Term& value);
  /// For the sender of a letter: 0 in a level-wide program.
  std::array<Operand, 2> position();
  /// A property as this run began.
  Operand start_of_run(PropertyId id);
  Operand run_count();
  /// `tick` as an integer.
  Operand tick();
  /// A count of runs in seconds: the nearest float.
  Operand seconds(Operand runs);
  /// A hidden variable that the whole program shares. `make` runs on first use, and what it emits
  /// runs at the start of each run.
  Operand shared_variable(const std::string& key, const std::function<Operand()>& make);
  Term event_variable();

  /// A name that differs between programs that share code, if it is a constant.
  Operand as_operand(Operand name);
  Operand place_by_name(Operand name, std::uint32_t field);
  Operand name_row(Operand name, std::uint32_t field, Kind kind);
  Term lookup_any(std::uint32_t table, Operand first);
  std::uint32_t next_draw() { return ++draws_ | (context.apart != nullptr ? routine_draw : 0); }
  void send(Site site, std::vector<Operand> fields);
  std::vector<Operand> call(Site site, std::vector<Operand> fields, std::span<const Kind> answers);
  /// Stops the program with an error, if it gets here.
  void fail(std::string message, Operand detail = name(0));
  /// Expands `body` as a routine with those parameters, and returns its index and the values it captures.
  std::pair<std::uint32_t, std::vector<Operand>> make_routine(
      std::string_view where, std::span<const Kind> parameters,
      const std::function<std::vector<Operand>(std::span<const Operand>)>& body);
  /// Both report the word if it is out of place.
  void check_may_wait();
  void check_has_effects();

  Term fault(const Datum* where, std::string message);
  Term fault(std::string message) { return fault(nullptr, std::move(message)); }
  /// The word of the user's form, quoted.
  std::string word() const;
  std::vector<std::string_view> known_words(const Scope& scope) const;
  std::vector<std::string_view> known_variables() const;
  Diagnostics& diagnostics() { return diagnostics_; }

  /// While it lives the context may be changed; then it is put back.
  class Nested {
   public:
    explicit Nested(Expander& expander) : context_(expander.context), saved_(context_) {}
    ~Nested() { context_ = std::move(saved_); }

   private:
    Context& context_;
    Context saved_;
  };

  /// Counts a level of nesting, so that neither this nor a back end can run out of stack.
  class Deeper {
   public:
    explicit Deeper(Expander& expander);
    ~Deeper() { --depth_; }

   private:
    std::size_t& depth_;
  };

  /// Ends the program's code, and returns the program.
  Program finish();
  const std::set<const Definition*>& expanded() const { return expanded_; }
  const Request& request() const { return request_; }
  Symbols& symbols() { return catalog.symbols; }
  /// Also notes that the program needs the name.
  NameId intern(std::string_view spelling) {
    return *program_.names.insert(symbols().intern(spelling)).first;
  }
  /// Those that are yet to be expanded too, for a name that is compared with every known spelling.
  void intern_program_words();
  const std::set<NameId>& names() const { return program_.names; }

  Catalog& catalog;
  TreeBuilder tree;
  Context context;

 private:
  Place place_to_blame(const Datum* where) const;
  /// A form may be expanded very often, and finding a suggestion for it is slow.
  bool is_reported(const Datum* where) const { return diagnostics_.has(place_to_blame(where)); }
  Term expand_datum(const Datum& datum, const Scope& scope);
  Term expand_symbol(const Datum& symbol, const Scope& scope);
  Term expand_call(const Datum& form, const Scope& scope);
  Term expand_word(const Datum& form, const Datum& head, Forms arguments, const Scope& scope);
  std::optional<Closure> find_definition(const Datum& symbol, const Scope& scope);
  Term call_function(const Closure& closure, Forms arguments, const Scope& caller);
  Term enter(const Closure& closure, const CallChain* calls,
             const std::function<void(Scope&)>& bind_parameters);
  void bind_forms(Scope& scope, std::string_view word, Forms forms, const Scope& forms_scope);
  Term mismatch(const Term& term, std::string_view wanted);
  void check_tag(const Term& any, std::initializer_list<Tag> tags, std::string_view wanted);
  std::uint32_t add_site(Site site, std::span<const Operand> fields);

  const Request& request_;
  const Definitions& shared_;
  Diagnostics& diagnostics_;
  Program program_;
  std::deque<Frame> frames_;
  std::deque<CallChain> chains_;
  std::map<std::string, Operand> shared_variables_;
  std::set<const Definition*> expanded_;
  std::size_t forms_ = 0, depth_ = 0;
  std::uint32_t draws_ = 0;
  bool has_interned_words_ = false, sets_angle_ = false;
};

/// The parts of an any, in the order of `any_part`.
inline constexpr std::array any_kinds{Kind::integer, Kind::name, Kind::number, Kind::number, Kind::number};

/// The shared variable for a `push_sum`.
inline std::string key_of_sum(std::size_t sum) { return "sum " + std::to_string(sum); }

// Words that other families build on.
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
