#include "world_access.hpp"

// What the host does to lists and to single sprites.
namespace sparkjit {
namespace {

PropertyId checked_property(const Engine& engine, SpriteProperty property) {
  const auto id = static_cast<PropertyId>(property);
  const std::vector<Property>& known = engine.scene.symbols.properties();
  if (id >= property::standard_count &&
      (id >= known.size() || known[id].type == PropertyType::name || known[id].name.starts_with('%'))) {
    throw Error(fmt::format("there is no property {} that holds a number", id));
  }
  return id;
}

std::vector<SpriteId> ids_in(Engine& engine, std::size_t list, bool with_blanks) {
  std::vector<SpriteId> ids;
  idle(engine).backend->visit_list(checked_list(engine, list), [&](const SpriteRun& run) {
    if (!with_blanks && run.handle.width == 0 && run.handle.base == 0) return;
    run.for_each_live([&](std::uint32_t lane) {
      if (const Handle handle = run.handle.bits(lane); with_blanks || handle != 0)
        ids.push_back(engine.sprites.id_of_handle(handle));
    });
  });
  return ids;
}

}  // namespace

std::size_t World::list(std::string_view name) const { return engine_->find_list(name); }
std::size_t World::list_count() const { return engine_->scene.stage.lists.size(); }
std::string World::list_name(std::size_t list) const {
  return engine_->scene.stage.lists[checked_list(*engine_, list)].name;
}
std::size_t World::add_list(std::string_view name) { return changing(*engine_).add_list(name); }
std::uint64_t World::count(std::size_t list) const {
  return engine_->backend->count(checked_list(*engine_, list));
}
void World::empty_list(std::size_t list) {
  changing(*engine_).backend->empty_list(checked_list(*engine_, list));
}

SpriteId World::sprite(std::string_view name) const { return readable(*engine_).sprites.find(name); }
SpriteId World::create_sprite() { return changing(*engine_).sprites.create(0); }
SpriteId World::clone(SpriteId prototype) { return engine_->sprites.create(handle_of(*engine_, prototype)); }
void World::destroy(SpriteId sprite) { engine_->sprites.destroy(handle_of(*engine_, sprite)); }
bool World::is_alive(SpriteId sprite) const { return readable(*engine_).sprites.living(sprite) != 0; }
void World::name_sprite(SpriteId sprite, std::string_view name) {
  changing(*engine_).sprites.give_name(sprite, name);
}

void World::spawn(SpriteId prototype, std::size_t list, std::uint64_t count,
                  const std::vector<SpawnValues>& values) {
  engine_->sprites.spawn(handle_of(*engine_, prototype), checked_list(*engine_, list), count, values);
}

SpriteProperty World::property(std::string_view name) {
  return static_cast<SpriteProperty>(idle(*engine_).sprites.find_property(name));
}

double World::get(SpriteId sprite, SpriteProperty property) const {
  return engine_->sprites.read(readable(*engine_).sprites.require(sprite),
                               checked_property(*engine_, property));
}

void World::set(SpriteId sprite, SpriteProperty property, double value) {
  const Handle handle = handle_of(*engine_, sprite);
  const PropertyId id = checked_property(*engine_, property);
  if (id <= property::ypos) engine_->sprites.note_move(handle);
  engine_->sprites.write(handle, id, value);
}

void World::move(SpriteId sprite, double xpos, double ypos) {
  set(sprite, SpriteProperty::xpos, xpos);
  set(sprite, SpriteProperty::ypos, ypos);
}

void World::place(SpriteId sprite, double xpos, double ypos) {
  move(sprite, xpos, ypos);
  engine_->sprites.drop_trail(sprite.index);
}

void World::set_frames(SpriteId sprite, std::int32_t frames) {
  const Handle handle = handle_of(*engine_, sprite);
  if (frames < 0) throw Error("a count of frames cannot be negative");
  engine_->backend->set_frames(handle, frames);
  engine_->sprites.write(handle, property::frame, engine_->sprites.read(handle, property::frame));
}

void World::load_program(SpriteId sprite, std::string_view text, Language language) {
  const Handle handle = handle_of(*engine_, sprite);
  const ProgramId program = engine_->sprite_program(text, language, engine_->sprites.body_of(sprite));
  engine_->backend->set_program(handle, program);
}

void World::clear_program(SpriteId sprite) { engine_->backend->set_program(handle_of(*engine_, sprite), 0); }

void World::join(SpriteId sprite, std::size_t list) {
  engine_->sprites.set_membership(handle_of(*engine_, sprite), checked_list(*engine_, list), true);
}

void World::leave(SpriteId sprite, std::size_t list) {
  engine_->sprites.set_membership(handle_of(*engine_, sprite), checked_list(*engine_, list), false);
}

std::vector<SpriteId> World::members(std::size_t list) const { return ids_in(*engine_, list, false); }
std::vector<SpriteId> World::ids(std::size_t list) const { return ids_in(*engine_, list, true); }

}  // namespace sparkjit
