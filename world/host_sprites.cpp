#include "host_sprites.hpp"

#include <fmt/format.h>

#include "engine.hpp"

namespace sparkjit {

void HostSprites::adopt_scene_names() {
  Ids ids{.by_name = std::vector<SpriteId>(engine_.scene.symbols.name_count())};
  for (const NameId name : engine_.scene.symbols.sprites()) {
    ids.by_name[name] = {static_cast<Handle>(ids.generations.size()), 1};
    ids.generations.push_back(1);
  }
  restore(std::move(ids));
}

void HostSprites::restore(Ids ids) { ids_ = std::move(ids); }

Handle HostSprites::living(SpriteId sprite) const {
  const bool is_current =
      sprite.index < ids_.generations.size() && ids_.generations[sprite.index] == sprite.generation;
  return is_current && engine_.backend->is_alive(sprite.index) ? sprite.index : 0;
}

Handle HostSprites::require(SpriteId sprite) const {
  const Handle handle = living(sprite);
  if (handle == 0) throw Error("this sprite has been destroyed, or is not of this world");
  return handle;
}

SpriteId HostSprites::find(std::string_view name) const {
  const Symbols& symbols = engine_.scene.symbols;
  const NameId id = symbols.find(name);
  if (!symbols.is_sprite(id))
    throw Error(id != 0 ? *symbols.fault_as_sprite(id) : symbols.unknown_sprite(name));
  if (living(id) == 0) throw Error("the sprite " + quote(name) + " has been destroyed");
  return id_of(id);
}

std::uint32_t HostSprites::body_of(SpriteId sprite) const {
  const std::vector<NameId>& names = engine_.scene.symbols.sprites();
  const bool is_scenes = sprite.index <= names.size() && sprite.generation == 1;
  return is_scenes ? engine_.scene.body_of_sprite(names[sprite.index - 1]) : 0;
}

void HostSprites::give_name(SpriteId sprite, std::string_view name) {
  require(sprite);
  Symbols& symbols = engine_.scene.symbols;
  const NameId id = symbols.intern(name);
  if (id_of(id) == sprite) return;
  if (id == 0 || living(id) != 0) throw Error(quote(name) + " is empty, or is the name of another sprite");
  symbols.is_sprite(id) ? engine_.scripts.stop_targeting(id) : symbols.declare_sprite(id);
  ids_.by_name.resize(symbols.name_count());
  ids_.by_name[id] = sprite;
  engine_.note_naming(id);
}

void HostSprites::forget_dead_names(const std::vector<bool>& used) {
  engine_.scene.symbols.forget_sprites([&](NameId name) {
    if (used[name] || living(name) != 0) return false;
    ids_.by_name[name] = {};
    return true;
  });
}

Handle HostSprites::take_handle() {
  // Programs destroy sprites without telling us, so their handles are looked for as the table doubles.
  if (ids_.free.empty() && ids_.generations.size() >= ids_.next_search) {
    for (Handle handle = 1; handle < ids_.generations.size(); ++handle) {
      if (!engine_.backend->is_alive(handle) && ids_.generations[handle] != UINT32_MAX)
        ids_.free.push_back(handle);
    }
    ids_.next_search = 2 * (ids_.generations.size() - ids_.free.size());
  }
  if (ids_.free.empty()) {
    ids_.free.push_back(ids_.generations.size());
    ids_.generations.push_back(0);
  }
  const Handle handle = ids_.free.back();
  ids_.free.pop_back();
  ++ids_.generations[handle];
  return handle;
}

void HostSprites::check_room(std::uint64_t count) const {
  const std::uint64_t most = engine_.scene.max_sprites;
  if (count > most || engine_.backend->live() + count > most)
    throw Error(fmt::format("this would pass max_sprites, which is {}", most));
}

/// One lane, in no list. Its properties last until the next call.
SpriteRun HostSprites::copy_of(Handle prototype) {
  const SceneData& scene = engine_.scene;
  const SpriteFacts facts =
      prototype != 0 ? engine_.backend->facts(prototype) : SpriteFacts{.look = scene.plain_look};
  columns_.resize(scene.symbols.properties().size());
  for (PropertyId id = 0; id < columns_.size(); ++id) {
    columns_[id] = {.base = prototype != 0                  ? engine_.backend->get(prototype, id)
                            : id < property::standard_count ? 0
                                                            : starting_value(scene.symbols, id, {})};
  }
  if (facts.program != 0) columns_[property::tick] = {};
  return {.lanes = 1,
          .program = {.base = facts.program},
          .look = {.base = facts.look},
          .frames = {.base = facts.frames},
          .properties = columns_};
}

SpriteId HostSprites::create(Handle prototype) {
  check_room(1);
  SpriteRun run = copy_of(prototype);
  run.key.base = engine_.keys.next();
  run.handle.base = take_handle();
  engine_.backend->add(run);
  return id_of_handle(run.handle.base);
}

void HostSprites::spawn(Handle prototype, ListId list, std::uint64_t count,
                        const std::vector<SpawnValues>& values) {
  check_room(count);
  for (const auto& [name, given] : values) {
    if (given.size() != 1 && given.size() != count) {
      throw Error(fmt::format("{} has {} values, but needs one for all or one for each of {} sprites",
                              quote(name), given.size(), count));
    }
  }
  std::vector<PropertyId> ids;
  ids.reserve(values.size());
  const auto find_all = [&] {
    for (const SpawnValues& setting : values) ids.push_back(find_property(setting.property));
  };
  const auto is_in_use = [&](const SpawnValues& setting) {
    return engine_.scene.symbols.find_property(setting.property).has_value();
  };
  std::ranges::all_of(values, is_in_use) ? find_all() : engine_.atomically(find_all);

  SpriteRun run = copy_of(prototype);
  run.lists = {&list, 1};
  if (engine_.scene.programs.tree_of(run.program.base) != nullptr)
    columns_[property::first_step].base = bits_of(1.0F);
  columns_[property::tick] = {};
  std::vector<std::vector<Word>> words(values.size());
  std::vector<Word> keys;
  for (std::uint64_t first = 0; first < count; first += run.lanes) {
    run.lanes = std::min<std::uint64_t>(count - first, BlockView::max_lanes);
    keys.resize(run.lanes);
    for (Word& key : keys) key = engine_.keys.next();
    run.key = {keys.data(), 0, 4};
    for (std::size_t n = 0; n < values.size(); ++n) {
      const std::span<const double> all = values[n].values,
                                    given = all.size() == 1 ? all : all.subspan(first, run.lanes);
      const bool holds_float = is_float(prototype, ids[n]);
      const Word frames = ids[n] == property::frame ? run.frames.base : 0;
      words[n].resize(given.size());
      std::ranges::transform(given, words[n].begin(),
                             [&](double value) { return wrap(to_word(value, holds_float), frames); });
      columns_[ids[n]] = simplest_view(words[n]);
    }
    engine_.backend->add(run);
  }
}

void HostSprites::destroy(Handle handle) {
  engine_.backend->destroy(handle);
  // A handle whose generations are used up is retired.
  if (ids_.generations[handle] != UINT32_MAX) ids_.free.push_back(handle);
}

PropertyId HostSprites::find_property(std::string_view name) {
  Symbols& symbols = engine_.scene.symbols;
  std::optional<PropertyId> id = symbols.find_property(name);
  if (!id || name.starts_with('%')) engine_.atomically([&] { id = symbols.use_property(name); });
  if (!id) throw Error("unknown property " + quote(name) + suggestion(name, symbols.property_names()));
  if (symbols.properties()[*id].type == PropertyType::name)
    throw Error(quote(name) + " holds a name, not a number");
  return *id;
}

bool HostSprites::is_float(Handle handle, PropertyId id) const {
  return engine_.scene.symbols.properties()[id].is_float(engine_.backend->numbers(handle));
}

double HostSprites::read(Handle handle, PropertyId id) const {
  return to_double(engine_.backend->get(handle, id), is_float(handle, id));
}

void HostSprites::write(Handle handle, PropertyId id, double value) {
  const Word word = to_word(value, is_float(handle, id));
  // -1 hides even a sprite of one frame, which would wrap it to 0.
  const bool wraps = id == property::frame && word != ~Word{0};
  engine_.backend->set(handle, id, wraps ? wrap(word, engine_.backend->facts(handle).frames) : word);
}

void HostSprites::note_move(Handle handle) {
  if (!engine_.keeps_trails) return;
  if (handle >= move_of_.size()) move_of_.resize(ids_.generations.size());
  std::uint32_t& index = move_of_[handle];
  if (index == 0) {
    moves_.emplace_back();
    index = moves_.size();
  }
  Move& move = moves_[index - 1];
  if (move.sprite != id_of_handle(handle))
    move = {id_of_handle(handle), read(handle, property::xpos), read(handle, property::ypos)};
}

void HostSprites::drop_trail(Handle handle) {
  Backend& backend = *engine_.backend;
  backend.set_past(handle, UINT32_MAX, backend.get(handle, property::xpos),
                   backend.get(handle, property::ypos));
  if (handle < move_of_.size() && move_of_[handle] != 0) moves_[move_of_[handle] - 1].sprite.generation = 0;
}

void HostSprites::restore_trails() {
  for (const Move& move : moves_) {
    move_of_[move.sprite.index] = 0;
    const Handle handle = living(move.sprite);
    if (handle == 0) continue;
    const bool holds_floats = is_float(handle, property::xpos);
    engine_.backend->set_past(handle, 1, to_word(move.xpos, holds_floats), to_word(move.ypos, holds_floats));
  }
  moves_.clear();
}

void HostSprites::set_membership(Handle handle, ListId list, bool is_member) {
  const std::span<const ListId> before = engine_.backend->facts(handle).lists;
  if (std::ranges::binary_search(before, list) == is_member) return;
  lists_.assign(before.begin(), before.end());
  std::erase(lists_, list);
  if (is_member) lists_.insert(std::ranges::upper_bound(lists_, list), list);
  // Where it was before it was first shown is no part of its trail.
  const bool was_hidden = before.empty();
  if (is_member) engine_.program_events.note_new_member(list, engine_.first_unheard(handle));
  engine_.backend->set_lists(handle, lists_);
  if (was_hidden && engine_.keeps_trails) drop_trail(handle);
}

}  // namespace sparkjit
