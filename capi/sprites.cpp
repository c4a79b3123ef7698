#include <fmt/format.h>

#include "boundary.hpp"

// Sprites, and the lists that hold them.

using namespace sparkjit;
using namespace sparkjit::capi;

namespace {

/// Why a call on a sprite was refused. Only a refusal pays for the question.
sj_status refusal_for(sj_world* world, sj_sprite sprite) {
  int is_alive = 1;
  sj_sprite_is_alive(world, sprite, &is_alive);
  return is_alive != 0 ? SJ_REFUSED : SJ_STALE;
}

/// Calls `call(World&, SpriteId)`.
sj_status on_sprite(sj_world* world, sj_sprite sprite, auto call) {
  const sj_status status = on_world(world, [&](World& w) { call(w, id_of(sprite)); });
  return status == SJ_REFUSED ? refusal_for(world, sprite) : status;
}

sj_column column_to_c(const ColumnView& column) {
  return {column.array, column.base, column.width, column.is_float};
}

/// The caller sets `tint` and `past`.
sj_block block_to_c(const BlockView& block) {
  return {.lanes = block.lanes,
          .live_count = block.live_count,
          .live = block.live,
          .version = block.version,
          .xpos = column_to_c(block.xpos),
          .ypos = column_to_c(block.ypos),
          .xvel = column_to_c(block.xvel),
          .yvel = column_to_c(block.yvel),
          .frame = column_to_c(block.frame),
          .tick = column_to_c(block.tick),
          .look = column_to_c(block.look),
          .angle = column_to_c(block.angle),
          .scale = column_to_c(block.scale),
          .past_steps = static_cast<std::uint32_t>(block.past.size() / 2)};
}

using Visit = decltype(&World::visit);

void show(const World& world, sj_list list, Visit visit, sj_world::ShownList& shown) {
  shown.blocks.clear();
  shown.columns.clear();
  std::size_t tints = 0;
  (world.*visit)(list, [&](const BlockView& block) {
    shown.blocks.push_back(block_to_c(block));
    tints = block.tint.size();
    for (const std::span<const ColumnView> columns : {block.tint, block.past})
      std::ranges::transform(columns, std::back_inserter(shown.columns), column_to_c);
  });
  // The columns have stopped moving.
  const sj_column* next = shown.columns.data();
  for (sj_block& block : shown.blocks) {
    block.tint = tints > 0 ? next : nullptr;
    block.past = next + tints;
    next = block.past + 2 * block.past_steps;
  }
}

sj_status give_blocks(sj_world* world, sj_list list, Visit visit, const sj_block** blocks, size_t* count) {
  return on_world(world, [&](World& w) {
    required(blocks, "blocks") = nullptr;
    required(count, "count") = 0;
    sj_world::ShownList& shown = world->shown_lists[list];
    show(w, list, visit, shown);
    *blocks = shown.blocks.data();
    *count = shown.blocks.size();
  });
}

/// Checks that the host's array holds the list.
template <class Item>
Item* room_for(const World& world, sj_list list, Item* items, size_t capacity, size_t* count) {
  required(count, "count") = world.count(list);
  if (*count > capacity)
    throw Error(fmt::format("the list has {} sprites, but there is room for {}", *count, capacity));
  return items_of(items, *count, "the array").data();
}

}  // namespace

sj_status sj_list_find(sj_world* world, const char* name, sj_list* list) {
  return on_world(world, [&](World& w) { required(list, "list") = w.list(text_of(name, "name")); });
}

sj_status sj_list_create(sj_world* world, const char* name, sj_list* list) {
  return on_world(world, [&](World& w) {
    sj_list& made = required(list, "list");
    made = w.add_list(text_of(name, "name"));
  });
}

sj_status sj_list_add(sj_world* world, sj_list list, sj_sprite sprite) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.join(id, list); });
}

sj_status sj_list_remove(sj_world* world, sj_list list, sj_sprite sprite) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.leave(id, list); });
}

sj_status sj_list_empty(sj_world* world, sj_list list) {
  return on_world(world, [&](World& w) { w.empty_list(list); });
}

sj_status sj_list_length(sj_world* world, sj_list list, uint64_t* length) {
  return on_world(world, [&](World& w) { required(length, "length") = w.count(list); });
}

sj_status sj_list_run(sj_world* world, sj_list list) {
  return on_world(world, [&](World& w) { w.run_list(list); });
}

sj_status sj_list_blocks(sj_world* world, sj_list list, const sj_block** blocks, size_t* count) {
  return give_blocks(world, list, &World::visit, blocks, count);
}

sj_status sj_list_drawn_blocks(sj_world* world, sj_list list, const sj_block** blocks, size_t* count) {
  return give_blocks(world, list, &World::visit_drawn, blocks, count);
}

sj_status sj_list_copy(sj_world* world, sj_list list, sj_sprite_state* states, size_t capacity,
                       size_t* count) {
  return on_world(world, [&](World& w) {
    sj_sprite_state* next = room_for(w, list, states, capacity, count);
    w.visit(list, [&](const BlockView& block) {
      for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
        if (!block.is_live(lane)) continue;
        const SpriteState from = SpriteState::from(block, lane);
        *next++ = {from.xpos, from.ypos, from.xvel, from.yvel, from.frame, from.tick, block.look.bits(lane)};
      }
    });
  });
}

sj_status sj_list_handles(sj_world* world, sj_list list, sj_sprite* sprites, size_t capacity, size_t* count) {
  return on_world(world, [&](World& w) {
    std::ranges::transform(w.ids(list), room_for(w, list, sprites, capacity, count), handle_of);
  });
}

sj_status sj_list_read(sj_world* world, sj_list list, const char* property, float* values, size_t capacity,
                       size_t* count) {
  return on_world(world, [&](World& w) {
    w.read(list, text_of(property, "property"), {room_for(w, list, values, capacity, count), capacity});
  });
}

sj_status sj_list_read_doubles(sj_world* world, sj_list list, const char* property, double* values,
                               size_t capacity, size_t* count) {
  return on_world(world, [&](World& w) {
    w.read(list, text_of(property, "property"), {room_for(w, list, values, capacity, count), capacity});
  });
}

sj_status sj_list_write(sj_world* world, sj_list list, const char* property, const float* values,
                        size_t count) {
  return on_world(world, [&](World& w) {
    w.write(list, text_of(property, "property"), items_of(values, count, "values"));
  });
}

sj_status sj_list_write_doubles(sj_world* world, sj_list list, const char* property, const double* values,
                                size_t count) {
  return on_world(world, [&](World& w) {
    w.write(list, text_of(property, "property"), items_of(values, count, "values"));
  });
}

sj_status sj_sprite_find(sj_world* world, const char* name, sj_sprite* sprite) {
  return on_world(world,
                  [&](World& w) { required(sprite, "sprite") = handle_of(w.sprite(text_of(name, "name"))); });
}

sj_status sj_sprite_create(sj_world* world, sj_sprite* sprite) {
  return on_world(world, [&](World& w) {
    sj_sprite& made = required(sprite, "sprite");
    made = handle_of(w.create_sprite());
  });
}

sj_status sj_sprite_clone(sj_world* world, sj_sprite prototype, sj_sprite* sprite) {
  return on_sprite(world, prototype, [&](World& w, SpriteId id) {
    sj_sprite& made = required(sprite, "sprite");
    made = handle_of(w.clone(id));
  });
}

sj_status sj_sprite_spawn(sj_world* world, sj_sprite prototype, sj_list list, uint64_t count,
                          const sj_spawn_values* values, size_t value_count) {
  return on_sprite(world, prototype, [&](World& w, SpriteId id) {
    std::vector<SpawnValues> settings;
    for (const sj_spawn_values& given : items_of(values, value_count, "values")) {
      const std::span numbers = items_of(given.values, given.count, "the array of a property");
      settings.push_back({text_of(given.property, "property"), {numbers.begin(), numbers.end()}});
    }
    w.spawn(id, list, count, settings);
  });
}

sj_status sj_sprite_destroy(sj_world* world, sj_sprite sprite) {
  return on_sprite(world, sprite, [](World& w, SpriteId id) { w.destroy(id); });
}

sj_status sj_sprite_is_alive(sj_world* world, sj_sprite sprite, int* is_alive) {
  return on_world(world, [&](World& w) { required(is_alive, "is_alive") = w.is_alive(id_of(sprite)); });
}

sj_status sj_sprite_name(sj_world* world, sj_sprite sprite, const char* name) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.name_sprite(id, text_of(name, "name")); });
}

sj_status sj_property_find(sj_world* world, const char* name, sj_property* property) {
  return on_world(world, [&](World& w) {
    sj_property& found = required(property, "property");
    found = static_cast<sj_property>(w.property(text_of(name, "name")));
  });
}

sj_status sj_sprite_get(sj_world* world, sj_sprite sprite, sj_property property, double* value) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) {
    required(value, "value") = w.get(id, SpriteProperty{property});
  });
}

sj_status sj_sprite_set(sj_world* world, sj_sprite sprite, sj_property property, double value) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.set(id, SpriteProperty{property}, value); });
}

sj_status sj_sprite_move(sj_world* world, sj_sprite sprite, double xpos, double ypos) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.move(id, xpos, ypos); });
}

sj_status sj_sprite_place(sj_world* world, sj_sprite sprite, double xpos, double ypos) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.place(id, xpos, ypos); });
}

sj_status sj_sprite_set_frames(sj_world* world, sj_sprite sprite, int32_t frames) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) { w.set_frames(id, frames); });
}

sj_status sj_sprite_load_program(sj_world* world, sj_sprite sprite, const char* text, int32_t language) {
  return on_sprite(world, sprite, [&](World& w, SpriteId id) {
    w.load_program(id, text_of(text, "text"), constant(language, Language::motion, "language"));
  });
}

sj_status sj_sprite_clear_program(sj_world* world, sj_sprite sprite) {
  return on_sprite(world, sprite, [](World& w, SpriteId id) { w.clear_program(id); });
}

sj_status sj_sprite_run(sj_world* world, sj_sprite sprite) {
  return on_sprite(world, sprite, [](World& w, SpriteId id) { w.run_single(id); });
}
