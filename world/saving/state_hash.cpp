#include "state_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "json_values.hpp"

namespace sparkjit {
namespace {

class StateHasher {
 public:
  StateHasher(Simulation& simulation, std::string_view path, bool with_keys)
      : simulation_(simulation),
        state_(simulation.state()),
        schema_(state_.catalog.schema),
        symbols_(state_.catalog.symbols),
        with_keys_(with_keys),
        seed_(path.empty() ? 0 : std::uint64_t{hash_of(path)} << 32),
        first_unheard_(state_.instances.slots.size(), UINT64_MAX) {
    for (ColumnId id = 0; id < schema_.first_past(); ++id) {
      if (schema_[id].is_hashed && id != column::instance) order_.push_back(id);
    }
    std::ranges::sort(order_, {}, [&](ColumnId id) -> const std::string& { return schema_[id].name; });
  }

  std::uint64_t hash() {
    state_.backend->visit_all(true, [&](const SpriteRun& run) { add_sprites(run); });
    for (const Scripts::Pointer& script : simulation_.scripts().active()) add_script(*script);
    state_.instances.for_each_live([&](Instance& instance) { add_instance(instance); });
    state_.instances.for_each_live([&](const Instance& instance) {
      slot_ = instance.slot;
      add_events(instance.events.since(first_unheard_[slot_]));
      for (const bool is_from_host : {true, false}) add_events(instance.events.posted(is_from_host));
    });
    return sum_;
  }

 private:
  enum class Item { sprite, script, parameter, blackboard, write, flow, event, instance, addition };
  using Kind = motion::Kind;

  static Word hash_of(std::string_view spelling) {
    const std::string folded = fold_case(spelling);
    return static_cast<Word>(XXH3_64bits(folded.data(), folded.size()));
  }

  void put(Word word, Kind kind) {
    words_.push_back(kind == Kind::name     ? hash_of(symbols_.spelling(word))
                     : kind == Kind::number ? canonical(word)
                                            : word);
  }

  void end(Item item) {
    sum_ += XXH3_64bits_withSeed(words_.data(), words_.size() * sizeof(Word),
                                 seed_ + (slot_ << 8) + static_cast<std::uint64_t>(item));
    words_.clear();
  }

  /// `word_at` reads a portable state, whose dead slots are 0.
  void put_state(const motion::Code& code, auto word_at) {
    for (std::uint32_t word = 0; word < code.flag_words(); ++word) words_.push_back(word_at(word));
    for (const motion::SlotId id : code.kept_slots) {
      if (!code.slots[id].is_token) put(word_at(code.word_of(id)), code.slots[id].kind);
    }
    if (code.first_unheard) {
      const std::uint64_t step =
          state_.instances[slot_].events.step_from(word_at(code.word_of(*code.first_unheard)));
      first_unheard_[slot_] = std::min(first_unheard_[slot_], step);
    }
  }

  void add_sprites(const SpriteRun& run) {
    const motion::Code* const code = state_.catalog.programs.tree_of(run[column::program].bits(0));
    run.for_each_live([&](std::uint32_t lane) {
      slot_ = run[column::instance].bits(lane);
      words_.assign(run.lists.begin(), run.lists.end());
      words_.push_back(run.property(property::xpos).is_float ? ~Word{0} : ~Word{1});
      if (with_keys_) words_.push_back(run[column::key].bits(lane));
      for (const ColumnId id : order_) {
        const ColumnView& column = run[id];
        const bool is_name = schema_[id].type == PropertyType::name;
        put(column.bits(lane), is_name ? Kind::name : column.is_float ? Kind::number : Kind::integer);
      }
      if (code != nullptr && code->first_unheard) note_listener(run[column::program].bits(lane));
      if (code != nullptr) put_state(*code, [&](std::uint32_t word) { return run.state[word].bits(lane); });
      end(Item::sprite);
    });
  }

  void add_script(const ScriptData& script) {
    put(script.target, Kind::name);
    words_.push_back(static_cast<Word>(script.state));
    words_.push_back(hash_of(print_json({script.parameters, script.triggers})));
    add_script(script.detached);
  }

  void add_script(const Detached& detached) {
    note_listener(detached.program);
    if (with_keys_) words_.push_back(detached.key);
    put_state(*state_.catalog.programs.tree_of(detached.program),
              [&](std::uint32_t word) { return word < detached.state.size() ? detached.state[word] : 0; });
    end(Item::script);
  }

  void add_instance(Instance& instance) {
    slot_ = instance.slot;
    for (const Detached& script : instance.scripts) {
      if (script.program != 0) add_script(script);
    }
    for (const NamedValue& entry : state_.globals.all(slot_, name_field::parameter))
      add_entry(entry, Item::parameter);
    for (const NamedValue& entry : state_.globals.all(slot_, name_field::blackboard))
      add_entry(entry, Item::blackboard);
    for (const NamedValue& entry : instance.writes.last_writes(symbols_)) add_entry(entry, Item::write);
    for (const NamedValue& entry : instance.writes.parts_of_sums()) add_entry(entry, Item::addition);
    for (const Flow& flow : instance.flows.all()) add_flow(flow);
    if (!state_.has_instances()) return;

    words_ = {static_cast<Word>(instance.steps), instance.parent, instance.is_stopped, instance.is_paused,
              instance.attachment.has_value()};
    for (const Placement& placement :
         {instance.placed, instance.attachment ? instance.attachment->offset : instance.wanted}) {
      for (const float value : {placement.at[0], placement.at[1], placement.angle, placement.scale})
        put(bits_of(value), Kind::number);
    }
    for (const float value :
         {instance.tint.red, instance.tint.green, instance.tint.blue, instance.tint.alpha})
      put(bits_of(value), Kind::number);
    end(Item::instance);
  }

  void note_listener(ProgramId program) {
    const std::set<NameId>& names = state_.catalog.programs[program].heard_events;
    if (std::exchange(last_listener_, program) != program) heard_.insert(names.begin(), names.end());
  }

  /// Those that some program is left to hear. It hears them in order, so that counts.
  void add_events(const auto& events) {
    Word index = 0;
    for (const NamedValue& event : events) {
      if (!heard_.contains(event.name)) continue;
      words_.push_back(index++);
      add_entry(event, Item::event);
    }
  }

  void add_entry(const NamedValue& entry, Item item) {
    put(entry.name, Kind::name);
    for (std::size_t part = 0; part < entry.value.size(); ++part)
      put(entry.value[part], part == any_part::name ? Kind::name : Kind::integer);
    end(item);
  }

  void add_flow(const Flow& flow) {
    for (std::uint32_t field = 0; field < flow_field::upright; ++field)
      put(flow.fields[field], field == flow_field::name ? Kind::name : Kind::number);
    for (const auto& [x, y] : flow.path) {
      for (const float value : {x, y, flow.speed}) put(bits_of(value), Kind::number);
    }
    end(Item::flow);
  }

  Simulation& simulation_;
  SimulationState& state_;
  const Schema& schema_;
  const Symbols& symbols_;
  bool with_keys_;
  std::uint64_t seed_, slot_ = 0;
  std::vector<std::uint64_t> first_unheard_;  // By slot: the first step that some program has yet to hear.
  std::set<NameId> heard_;
  ProgramId last_listener_ = 0;
  std::vector<ColumnId> order_;
  std::vector<Word> words_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t hash_state(Engine& engine, bool with_keys) {
  std::uint64_t sum = 0;
  engine.simulations().for_each([&](Simulation& simulation) {
    sum += StateHasher(simulation, engine.simulations().places()[simulation.state().place].path, with_keys)
               .hash();
  });
  return sum;
}

}  // namespace sparkjit
