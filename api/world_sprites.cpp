// What the host does to lists and to single sprites.

#include <fmt/format.h>

#include "sparkjit/world.hpp"
#include "world_access.hpp"

namespace sparkjit {
namespace {

/// Built-in properties that may not be in use are numbered from here, so that finding one need not add it.
constexpr std::uint32_t first_optional = 1U << 16;

/// Empty unless it is one of those.
std::string_view optional_name(SpriteProperty property) {
  const std::uint32_t index = static_cast<std::uint32_t>(property) - first_optional;
  return index < property::optional_names.size() ? property::optional_names[index] : "";
}

PropertyId checked_property(const Schema& schema, SpriteProperty property) {
  const auto id = static_cast<PropertyId>(property);
  const std::span<const Attribute> known = schema.properties();
  if (id >= property::standard_count &&
      (id >= known.size() || known[id].type == PropertyType::name || known[id].is_hidden()))
    throw Error(fmt::format("there is no property {} that holds a number", id));
  return id;
}

std::vector<SpriteId> ids_in(Engine& engine, std::size_t list, bool with_blanks) {
  const Simulations::List& found = idle(engine).simulations().list(list);
  if (found.place != 0) return std::vector<SpriteId>(with_blanks ? engine.views().count(list) : 0);
  std::vector<SpriteId> ids;
  SimulationState& scene = scene_of(engine);
  scene.backend->visit_list(*found.id, [&](const SpriteRun& run) {
    const ColumnView& handles = run[column::handle];
    if (!with_blanks && handles.width == 0 && handles.base == 0) return;
    run.for_each_live([&](std::uint32_t lane) {
      if (const Handle handle = handles.bits(lane); with_blanks || handle != 0)
        ids.push_back(scene.ids.id_of_handle(handle));
    });
  });
  return ids;
}

}  // namespace

std::size_t World::list(std::string_view name) const { return engine_->simulations().find_list(name); }
std::size_t World::list_count() const { return engine_->simulations().list_count(); }
std::string World::list_name(std::size_t list) const {
  return readable(*engine_).simulations().list(list).name;
}
std::size_t World::add_list(std::string_view name) { return changing(*engine_).simulations().add_list(name); }
std::uint64_t World::count(std::size_t list) const { return engine_->views().count(list); }
void World::empty_list(std::size_t list) {
  scene_of(changing(*engine_)).backend->empty_list(scene_list(*engine_, list));
}

SpriteId World::sprite(std::string_view name) const {
  const SimulationState& scene = scene_of(readable(*engine_));
  return scene.ids.find(name, scene.catalog.symbols);
}

SpriteId World::create_sprite() { return settled(changing(*engine_)).scene().sprites().create(0); }
SpriteId World::clone(SpriteId prototype) {
  return settled(*engine_).scene().sprites().create(handle_of(*engine_, prototype));
}
void World::destroy(SpriteId sprite) { scene_of(*engine_).ids.free_handle(handle_of(*engine_, sprite)); }
bool World::is_alive(SpriteId sprite) const { return scene_of(readable(*engine_)).ids.living(sprite) != 0; }
void World::name_sprite(SpriteId sprite, std::string_view name) {
  changing(*engine_).scene().sprites().give_name(sprite, name);
}

void World::spawn(SpriteId prototype, std::size_t list, std::uint64_t count,
                  const std::vector<SpawnValues>& values) {
  settled(*engine_).scene().sprites().spawn(handle_of(*engine_, prototype), scene_list(*engine_, list), count,
                                            values);
}

SpriteProperty World::property(std::string_view name) const {
  const std::optional<PropertyId> id = find_number(scene_of(readable(*engine_)).catalog.schema, name);
  // One that the host has brought into use may go again in a rewind.
  if (id && *id < scene_.data().catalog.schema.properties().size()) return SpriteProperty{*id};
  const std::uint32_t index =
      std::ranges::find(property::optional_names, fold_case(name)) - property::optional_names.begin();
  return SpriteProperty{index < property::optional_names.size() ? first_optional + index : *id};
}

std::vector<std::array<double, 2>> World::past_positions(SpriteId sprite) const {
  const SimulationState& scene = scene_of(readable(*engine_));
  const Handle handle = scene.ids.require(sprite);
  const auto value = [is_float = scene.is_float(handle, property::xpos)](Word bits) {
    return ColumnView{.base = bits, .is_float = is_float}[0];
  };
  const std::vector<Word> past = scene.backend->past(handle);
  std::vector<std::array<double, 2>> positions;
  for (std::size_t n = 0; n < past.size(); n += 2) positions.push_back({value(past[n]), value(past[n + 1])});
  return positions;
}

double World::get(SpriteId sprite, SpriteProperty property) const {
  const SimulationState& scene = scene_of(readable(*engine_));
  const Handle handle = scene.ids.require(sprite);
  const std::string_view name = optional_name(property);
  if (name.empty()) return scene.read(handle, checked_property(scene.catalog.schema, property));
  if (const std::optional<PropertyId> id = scene.catalog.schema.find(name)) return scene.read(handle, *id);
  return float_of(
      starting_value(unused_attribute(name), scene.effect.stage.looks[scene.backend->facts(handle).look]));
}

void World::set(SpriteId sprite, SpriteProperty property, double value) {
  const Handle handle = handle_of(*engine_, sprite);
  Simulation& scene = engine_->scene();
  const std::string_view name = optional_name(property);
  const PropertyId id = name.empty() ? checked_property(scene.state().catalog.schema, property)
                                     : scene.sprites().use_property(name);
  if (id <= property::ypos) scene.sprites().note_move(handle);
  scene.state().write(handle, id, value);
}

void World::move(SpriteId sprite, double xpos, double ypos) {
  set(sprite, SpriteProperty::xpos, xpos);
  set(sprite, SpriteProperty::ypos, ypos);
}

void World::place(SpriteId sprite, double xpos, double ypos) {
  move(sprite, xpos, ypos);
  engine_->scene().sprites().drop_trail(sprite.index);
}

void World::set_frames(SpriteId sprite, std::int32_t frames) {
  const Handle handle = handle_of(*engine_, sprite);
  if (frames < 0) throw Error("a count of frames cannot be negative");
  SimulationState& scene = scene_of(*engine_);
  scene.backend->set_frames(handle, frames);
  scene.write(handle, property::frame, scene.read(handle, property::frame));
}

void World::load_program(SpriteId sprite, std::string_view text, Language language) {
  const Handle handle = handle_of(*engine_, sprite);
  Simulation& scene = engine_->scene();
  const ProgramId program = scene.growth().sprite_program(text, language, scene.sprites().body_of(sprite));
  scene.state().backend->set_program(handle, program);
}

void World::clear_program(SpriteId sprite) {
  const Handle handle = handle_of(*engine_, sprite);
  scene_of(*engine_).backend->set_program(handle, 0);
}

void World::join(SpriteId sprite, std::size_t list) {
  engine_->scene().sprites().set_membership(handle_of(*engine_, sprite), scene_list(*engine_, list), true);
}
void World::leave(SpriteId sprite, std::size_t list) {
  engine_->scene().sprites().set_membership(handle_of(*engine_, sprite), scene_list(*engine_, list), false);
}

std::vector<SpriteId> World::members(std::size_t list) const { return ids_in(*engine_, list, false); }
std::vector<SpriteId> World::ids(std::size_t list) const { return ids_in(*engine_, list, true); }

}  // namespace sparkjit
