#pragma once

#include "links.hpp"
#include "reporter.hpp"
#include "scene_facts.hpp"

namespace sparkjit::motion {

/// What reaches outside a program: its sprite's properties, the world's tables, messages and calls.
class SpriteAccess {
 public:
  SpriteAccess(const SceneFacts& facts, Symbols& symbols, Schema& schema, TreeBuilder& tree, Context& context,
               Reporter& errors)
      : facts_(facts), symbols_(symbols), schema_(schema), tree_(tree), context_(context), errors_(errors) {}

  std::optional<PropertyId> find_property(const Datum& symbol);
  Term read_property(PropertyId id);
  /// For the sender of a message: 0 in a level-wide program.
  std::array<Operand, 2> position();
  /// A property as this run began, in the kind that it is stored in.
  Operand start_of_run(PropertyId id);
  Operand run_count();
  /// `tick` as an integer.
  Operand tick();
  /// A count of runs in seconds: the nearest float.
  Operand seconds(Operand runs);
  /// A hidden variable that the whole program shares. `make` runs on first use, and what it emits
  /// runs at the start of each run.
  Operand shared_variable(const std::string& key, const std::function<Operand()>& make);
  std::optional<Operand> find_shared_variable(const std::string& key) const;
  std::uint32_t next_draw() { return ++draws_ | (context_.routine != nullptr ? routine_draw : 0); }

  /// Also notes that the program needs the name.
  NameId intern(std::string_view spelling) { return *links.names.insert(symbols_.intern(spelling)).first; }
  /// A name that differs between programs that share code, if it is a constant.
  Operand as_operand(Operand name);
  /// See `SceneFacts::name_stride`.
  Operand scoped(Operand name);
  Operand instance() { return facts_.has_instances() ? start_of_run(property::instance) : integer(0); }

  // The running instance's values.
  Operand clock(Operand field, Kind kind) { return instance_value(world_table::clock, field, kind); }
  Operand name_row(Operand name, std::uint32_t field, Kind kind);

  void send(Site site, std::vector<Operand> fields);
  std::vector<Operand> call(Site site, std::vector<Operand> fields, std::span<const Kind> answers);
  /// Stops the program with an error, if it gets here.
  void fail(std::string message, Operand detail = name(0));
  /// Expands `body` as a routine with those parameters, and returns its index and the values it captures.
  std::pair<std::uint32_t, std::vector<Operand>> make_routine(
      std::string_view where, std::span<const Kind> parameters,
      const std::function<std::vector<Operand>(std::span<const Operand>)>& body);

  Links links;

 private:
  Operand instance_value(std::uint32_t table, Operand index, Kind kind);
  std::uint32_t add_site(Site site, std::span<const Operand> fields);

  const SceneFacts& facts_;
  Symbols& symbols_;
  Schema& schema_;
  TreeBuilder& tree_;
  Context& context_;
  Reporter& errors_;
  std::map<std::string, Operand> shared_variables_;
  std::uint32_t draws_ = 0;
};

}  // namespace sparkjit::motion
