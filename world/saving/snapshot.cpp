#include "snapshot.hpp"

#include <fmt/format.h>

namespace sparkjit {
namespace {

using motion::Kind;

constexpr std::string_view format_name = "sparkjit-program";
constexpr int snapshot_version = 1;

/// Tokens and counts of steps mean nothing in another world.
bool is_carried(const motion::Code& code, motion::SlotId id, std::span<const Word> state) {
  return !code.slots[id].is_token && id != code.first_unheard && motion::is_live(code.slots[id], state);
}

Json binding_to_json(Kind kind, Word word, const Symbols& symbols) {
  switch (kind) {
    case Kind::number: return float_to_json(float_of(word));
    case Kind::integer: return static_cast<std::int32_t>(word);
    case Kind::name: return symbols.spelling(word);
    case Kind::flag: break;
  }
  return word != 0;
}

Word json_to_binding(Kind kind, const Json& json, Symbols& symbols) {
  switch (kind) {
    case Kind::number: return bits_of(flush_denormal(json_to_float(json)));
    case Kind::integer: return to_word(json.get<double>(), false);
    case Kind::name: return symbols.intern(json.get<std::string>());
    case Kind::flag: break;
  }
  return json.get<bool>() ? 1 : 0;
}

}  // namespace

std::vector<Word> read_state(const Json& snapshot, const SavedState& layout, const motion::Code& code,
                             Symbols& symbols) {
  std::vector<Word> saved(layout.flag_words());
  saved[0] = snapshot.at("started").get<bool>() ? 1 : 0;
  for (const std::uint32_t wait : json_to_words(snapshot.at("waits"))) {
    if (wait >= layout.waits())
      throw Error(fmt::format("the snapshot is damaged: its program has no wait {}", wait));
    motion::set_waiting(saved, wait, true);
  }
  const Json& bindings = snapshot.at("bindings");
  for (const motion::Kind kind : layout.bindings()) {
    const auto value = bindings.find(std::to_string(saved.size() - layout.flag_words()));
    saved.push_back(value != bindings.end() ? json_to_binding(kind, *value, symbols) : 0);
  }
  std::vector<Word> state = layout.translate(saved);
  if (!motion::is_possible(code, state))
    throw Error("the snapshot is damaged: its program cannot be at those waits together");
  for (const motion::SlotId id : code.kept_slots) {
    const std::string number = std::to_string(code.slots[id].kept);
    if (!is_carried(code, id, state)) {
      state[code.word_of(id)] = 0;
    } else if (layout.is_unchanged() && !bindings.contains(number)) {
      throw Error("the snapshot is damaged: it lacks binding " + number);
    }
  }
  return state;
}

Json describe_program(ProgramId program, const Catalog& catalog) {
  const ProgramSource& source = catalog.programs[program].source;
  return {{"language", source.is_motion ? "motion" : "assembly"},
          {"source", source.text},
          {"library", source.library},
          {"shape", shape_of(catalog.programs.tree_of(program))},
          {"owners", catalog.programs[program].state_owners}};
}

ProgramId read_program(const Json& description, ProgramSource source, Simulation& simulation, Draft& draft,
                       bool is_owner) {
  const Catalog& catalog = simulation.state().catalog;
  source.is_motion = description.at("language") == "motion";
  source.text = description.at("source");
  source.library = description.at("library");
  ProgramId program = is_owner ? catalog.programs.find(source) : 0;
  if (program != 0) return program;
  // It runs with the definitions that it was saved with, whatever this world shares.
  simulation.growth().check(
      source.library + source.text, "<saved program>", [&](const Snippet& snippet, Diagnostics& diagnostics) {
        if (source.is_motion) {
          program = motion::check_with_library(
              snippet, source.library.size(),
              {.role = source.role, .body = source.body, .is_owner = is_owner}, draft, diagnostics);
        } else {
          program = draft.check_assembly(snippet, diagnostics);
        }
      });
  return program;
}

Json state_to_json(const Detached& script, const Catalog& catalog) {
  const motion::Code& code = *catalog.programs.tree_of(script.program);
  std::vector<Word> state = script.state;
  state.resize(code.state_words());
  Json waits = Json::array(), bindings = Json::object();
  for (std::uint32_t wait = 0; wait < code.body.waits.end; ++wait) {
    if (motion::is_waiting(state, {wait, wait + 1})) waits.push_back(wait);
  }
  for (const motion::SlotId id : code.kept_slots) {
    const motion::Slot& slot = code.slots[id];
    if (is_carried(code, id, state))
      bindings[std::to_string(slot.kept)] =
          binding_to_json(slot.kind, state[code.word_of(id)], catalog.symbols);
  }
  return {{"key", script.key}, {"started", (state[0] & 1) != 0}, {"waits", waits}, {"bindings", bindings}};
}

Json snapshot_of(const ScriptData& script, const Catalog& catalog) {
  Json snapshot{{"format", format_name},
                {"version", snapshot_version},
                {"name", script.name},
                {"target", catalog.symbols.spelling(script.target)},
                {"program", describe_program(script.detached.program, catalog)},
                {"paused", script.state == ScriptState::paused},
                {"parameters", script.parameters},
                {"triggers", script.triggers}};
  snapshot.update(state_to_json(script.detached, catalog));
  return snapshot;
}

Scripts::Pointer read_snapshot(const Json& snapshot, Simulation& scene, bool is_owner,
                               bool needs_living_target) {
  return reading("the snapshot", [&] {
    if (!snapshot.is_object() || snapshot.value("format", "") != format_name)
      throw Error("this is not a snapshot of a program");
    if (snapshot.at("version") != snapshot_version) {
      throw Error(fmt::format("this snapshot has version {}, and this sparkjit reads version {}",
                              print_json(snapshot.at("version")), snapshot_version));
    }
    SimulationState& state = scene.state();
    Symbols& symbols = state.catalog.symbols;
    auto script = std::make_shared<ScriptData>(ScriptData{
        .name = snapshot.at("name"), .target = symbols.intern(snapshot.at("target").get<std::string>())});
    if (const auto fault = script->target != 0 ? symbols.fault_as_sprite(script->target) : std::nullopt)
      throw Error("the snapshot's target: " + *fault);
    if (script->target != 0 && needs_living_target) state.ids.find(symbols.spelling(script->target), symbols);
    script->state = snapshot.at("paused").get<bool>() ? ScriptState::paused : ScriptState::running;
    script->parameters = snapshot.at("parameters").get<Values>();
    script->triggers = snapshot.at("triggers").get<std::set<std::string>>();
    script->detached.key = json_to_word(snapshot.at("key"));
    if (snapshot.at("program").at("language") != "motion")
      throw Error("the snapshot is damaged: its program is not in the motion language");
    const ProgramSource source{
        .role = script->target != 0 ? motion::Role::targeted : motion::Role::level_wide,
        .body = state.catalog.facts->body_of_sprite(script->target)};
    scene.growth().grow([&](Draft& draft) {
      script->detached.program = read_program(snapshot.at("program"), source, scene, draft, is_owner);
      const motion::Code* const code = draft.tree_of(script->detached.program);
      script->detached.state = read_state(
          snapshot, {snapshot.at("program"), code, draft.links_of(script->detached.program)}, *code, symbols);
    });
    if (Word* const unheard = first_unheard_of(script->detached, state.catalog.programs))
      *unheard = state.instances[0].steps + 1;
    return script;
  });
}

}  // namespace sparkjit
