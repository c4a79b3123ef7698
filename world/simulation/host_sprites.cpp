#include "host_sprites.hpp"

#include <fmt/format.h>

namespace sparkjit {

std::optional<PropertyId> find_number(const Schema& schema, std::string_view name) {
  const std::optional<PropertyId> id = name.starts_with('%') ? std::nullopt : schema.find(name);
  if (!id && !property::is_built_in(fold_case(name)))
    throw Error("unknown property " + quote(name) + suggestion(name, schema.names()));
  if (id && schema.properties()[*id].type == PropertyType::name)
    throw Error(quote(name) + " holds a name, not a number");
  return id;
}

std::uint32_t HostSprites::body_of(SpriteId sprite) const {
  const std::vector<NameId>& names = state_.effect.catalog.symbols.sprites();
  const bool is_scenes = sprite.index <= names.size() && sprite.generation == 1;
  return is_scenes ? state_.catalog.facts->body_of_sprite(names[sprite.index - 1]) : 0;
}

void HostSprites::give_name(SpriteId sprite, std::string_view name) {
  state_.ids.require(sprite);
  Symbols& symbols = state_.catalog.symbols;
  const NameId id = symbols.intern(name);
  if (state_.ids.id_of(id) == sprite) return;
  if (id == 0 || state_.ids.living(id) != 0)
    throw Error(quote(name) + " is empty, or is the name of another sprite");
  symbols.is_sprite(id) ? scripts_.stop_targeting(id) : symbols.declare_sprite(id);
  state_.ids.set_name(id, sprite);
  growth_.note_naming(id);
}

void HostSprites::check_room(std::uint64_t count) const {
  const std::uint64_t most = state_.environment.max_sprites;
  if (count > most || state_.backend->live() + count > most)
    throw Error(fmt::format("this would pass max_sprites, which is {}", state_.world.max_sprites));
}

SpriteRun HostSprites::copy_of(Handle prototype) {
  const Schema& schema = state_.catalog.schema;
  const SpriteFacts facts =
      prototype != 0 ? state_.backend->facts(prototype) : SpriteFacts{.look = state_.effect.plain_look};
  columns_.assign(schema.first_past(), {});
  columns_[column::look].base = facts.look;
  columns_[column::frames].base = facts.frames;
  columns_[column::program].base = facts.program;
  for (PropertyId id = prototype != 0 ? property::xpos : property::fixed_count;
       id < schema.properties().size(); ++id)
    columns_[column::of(id)].base =
        prototype != 0 ? state_.backend->get(prototype, id) : starting_value(schema.properties()[id], {});
  if (facts.program != 0) columns_[column::of(property::tick)] = {};
  return {.lanes = 1, .columns = columns_};
}

SpriteId HostSprites::create(Handle prototype) {
  check_room(1);
  const SpriteRun run = copy_of(prototype);
  columns_[column::key].base = state_.instances[0].keys.next();
  const Handle handle = columns_[column::handle].base = state_.ids.take_handle();
  state_.backend->add(run);
  return state_.ids.id_of_handle(handle);
}

void HostSprites::spawn(Handle prototype, ListId list, std::uint64_t count,
                        const std::vector<SpawnValues>& values) {
  check_room(count);
  for (const auto& [name, given] : values) {
    find_number(state_.catalog.schema, name);
    if (given.size() != 1 && given.size() != count)
      throw Error(fmt::format("{} has {} values, but needs one for all or one for each of {} sprites",
                              quote(name), given.size(), count));
  }
  std::vector<PropertyId> ids(values.size());
  std::ranges::transform(values, ids.begin(),
                         [&](const SpawnValues& setting) { return use_property(setting.property); });

  SpriteRun run = copy_of(prototype);
  run.lists = {&list, 1};
  // Before the first step they are as the scene's own, and so hear its events.
  if (state_.catalog.programs.tree_of(run[column::program].base) != nullptr && state_.instances[0].steps > 0)
    columns_[column::first_step].base = bits_of(1.0F);
  columns_[column::of(property::tick)] = {};
  std::vector<std::vector<Word>> words(values.size());
  std::vector<Word> keys;
  for (std::uint64_t first = 0; first < count; first += run.lanes) {
    run.lanes = std::min<std::uint64_t>(count - first, BlockView::max_lanes);
    keys.resize(run.lanes);
    for (Word& key : keys) key = state_.instances[0].keys.next();
    columns_[column::key] = {keys.data(), 0, 4};
    for (std::size_t n = 0; n < values.size(); ++n) {
      const std::span<const double> all = values[n].values,
                                    given = all.size() == 1 ? all : all.subspan(first, run.lanes);
      const bool holds_float = state_.is_float(prototype, ids[n]);
      const Word frames = ids[n] == property::frame ? run[column::frames].base : 0;
      words[n].resize(given.size());
      std::ranges::transform(given, words[n].begin(),
                             [&](double value) { return wrap(to_word(value, holds_float), frames); });
      columns_[column::of(ids[n])] = simplest_view(words[n]);
    }
    state_.backend->add(run);
  }
}

PropertyId HostSprites::use_property(std::string_view name) {
  std::optional<PropertyId> id = find_number(state_.catalog.schema, name);
  if (!id) growth_.grow([&](Draft& draft) { id = draft.schema.use(name); });
  return *id;
}

void HostSprites::note_move(Handle handle) {
  if (!keeps_trails_) return;
  if (handle >= move_of_.size()) move_of_.resize(state_.ids.state().generations.size());
  std::uint32_t& index = move_of_[handle];
  if (index == 0) {
    moves_.emplace_back();
    index = moves_.size();
  }
  Move& move = moves_[index - 1];
  if (const SpriteId sprite = state_.ids.id_of_handle(handle); move.sprite != sprite)
    move = {sprite, state_.read(handle, property::xpos), state_.read(handle, property::ypos)};
}

void HostSprites::drop_trail(Handle handle) {
  Backend& backend = *state_.backend;
  backend.set_past(handle, UINT32_MAX, backend.get(handle, property::xpos),
                   backend.get(handle, property::ypos));
  if (handle < move_of_.size() && move_of_[handle] != 0) moves_[move_of_[handle] - 1].sprite.generation = 0;
}

void HostSprites::apply_moves() {
  for (const Move& move : moves_) {
    const Handle handle = state_.ids.living(move.sprite);
    if (handle == 0) continue;
    const bool holds_floats = state_.is_float(handle, property::xpos);
    state_.backend->set_past(handle, 1, to_word(move.xpos, holds_floats), to_word(move.ypos, holds_floats));
  }
  restore({});
}

void HostSprites::restore(const std::vector<Move>& moves) {
  for (const Move& move : moves_) move_of_[move.sprite.index] = 0;
  moves_ = moves;
  for (std::size_t n = 0; n < moves_.size(); ++n) move_of_[moves_[n].sprite.index] = n + 1;
}

void HostSprites::set_membership(Handle handle, ListId list, bool is_member) {
  const std::span<const ListId> before = state_.backend->facts(handle).lists;
  if (std::ranges::binary_search(before, list) == is_member) return;
  lists_.assign(before.begin(), before.end());
  std::erase(lists_, list);
  if (is_member) lists_.insert(std::ranges::upper_bound(lists_, list), list);
  // Where it was before it was first shown is no part of its trail.
  const bool was_hidden = before.empty();
  if (is_member) state_.instances[0].events.note_new_member(list, state_.first_unheard(handle));
  state_.backend->set_lists(handle, lists_);
  if (was_hidden && keeps_trails_) drop_trail(handle);
}

}  // namespace sparkjit
