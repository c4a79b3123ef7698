#include "state_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "json_values.hpp"

namespace sparkjit {
namespace {

class StateHasher {
 public:
  StateHasher(Engine& engine, bool with_keys)
      : engine_(engine), symbols_(engine.scene.symbols), with_keys_(with_keys) {
    const std::vector<Property>& properties = symbols_.properties();
    for (PropertyId id = 0; id < properties.size(); ++id) {
      // Headings follow from looks, which may change under a saved world.
      if (!properties[id].name.starts_with("%heading")) order_.push_back(id);
    }
    std::ranges::sort(order_, {}, [&](PropertyId id) -> const std::string& { return properties[id].name; });
  }

  std::uint64_t hash() {
    engine_.backend->visit_all(true, [&](const SpriteRun& run) { add_sprites(run); });
    for (const Scripts::Pointer& script : engine_.scripts.active()) add_script(*script);
    for (const NamedValue& entry : engine_.board.all(name_field::parameter))
      add_entry(entry, Item::parameter);
    for (const NamedValue& entry : engine_.board.all(name_field::blackboard))
      add_entry(entry, Item::blackboard);
    for (const NamedValue& entry : engine_.blackboard_writes.last_writes()) add_entry(entry, Item::write);
    for (const Flow& flow : engine_.flows.all()) add_flow(flow);
    return sum_;
  }

 private:
  enum class Item { sprite, script, parameter, blackboard, write, flow };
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
    sum_ +=
        XXH3_64bits_withSeed(words_.data(), words_.size() * sizeof(Word), static_cast<std::uint64_t>(item));
    words_.clear();
  }

  /// `word_at` reads a portable state, whose dead slots are 0.
  void put_state(const motion::Code& code, auto word_at) {
    for (std::uint32_t word = 0; word < code.flag_words(); ++word) words_.push_back(word_at(word));
    for (const motion::SlotId id : code.kept_slots) {
      if (!code.slots[id].is_token) put(word_at(code.word_of(id)), code.slots[id].kind);
    }
  }

  void add_sprites(const SpriteRun& run) {
    const motion::Code* const code = engine_.scene.programs.tree_of(run.program.bits(0));
    run.for_each_live([&](std::uint32_t lane) {
      words_.assign(run.lists.begin(), run.lists.end());
      words_.push_back(run.properties[property::xpos].is_float ? ~Word{0} : ~Word{1});
      if (with_keys_) words_.push_back(run.key.bits(lane));
      for (const PropertyId id : order_) {
        const ColumnView& column = run.properties[id];
        const bool is_name = symbols_.properties()[id].type == PropertyType::name;
        put(column.bits(lane), is_name ? Kind::name : column.is_float ? Kind::number : Kind::integer);
      }
      if (code != nullptr) put_state(*code, [&](std::uint32_t word) { return run.state[word].bits(lane); });
      end(Item::sprite);
    });
  }

  void add_script(const ScriptData& script) {
    const Detached& detached = script.detached;
    put(script.target, Kind::name);
    words_.push_back(static_cast<Word>(script.state));
    words_.push_back(hash_of(print_json({script.parameters, script.triggers})));
    if (with_keys_) words_.push_back(detached.key);
    put_state(*engine_.scene.programs.tree_of(detached.program),
              [&](std::uint32_t word) { return word < detached.state.size() ? detached.state[word] : 0; });
    end(Item::script);
  }

  void add_entry(const NamedValue& entry, Item item) {
    put(entry.name, Kind::name);
    for (std::size_t part = 0; part < entry.value.size(); ++part)
      put(entry.value[part], part == any_part::name ? Kind::name : Kind::integer);
    end(item);
  }

  void add_flow(const Flow& flow) {
    for (std::uint32_t field = 0; field < flow_field::count; ++field)
      put(flow.fields[field], field == flow_field::name ? Kind::name : Kind::number);
    for (const auto& [x, y] : flow.path) {
      for (const float value : {x, y, flow.speed}) put(bits_of(value), Kind::number);
    }
    end(Item::flow);
  }

  Engine& engine_;
  const Symbols& symbols_;
  bool with_keys_;
  std::vector<PropertyId> order_;
  std::vector<Word> words_;
  std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t hash_state(Engine& engine, bool with_keys) { return StateHasher(engine, with_keys).hash(); }

}  // namespace sparkjit
