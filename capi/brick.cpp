#include "sparkjit/brick.h"

#include <cmath>

#include "brick_session.hpp"

using namespace sparkjit;
using namespace sparkjit::capi;

namespace {

// The library's only global state. It is plain, so a host may call `quit_brick` from an exit handler.
struct Current {
  BrickSession session;
  bool owns_world;
}* current = nullptr;
const char* message_without_world = "";

/// Calls `call(BrickSession&)`. `refusal` is the code for what the world turns down.
int on_session(auto call, int refusal = ERR) {
  if (current == nullptr) {
    message_without_world = "there is no current world: call init_brick first";
    return ERR;
  }
  const sj_status status = on_world(&current->session.owner, [&](World&) { call(current->session); });
  return status == SJ_REFUSED ? refusal : status == SJ_OK || status == ERR_BAD_LIST ? status : ERR;
}

/// Null if `make(BrickSession&)` is refused.
template <class Pointee>
Pointee* pointer_from(auto make) {
  void* pointer = nullptr;
  on_session([&](BrickSession& session) { pointer = make(session); });
  return static_cast<Pointee*>(pointer);
}

/// Calls `call(World&, SpriteId)`.
int on_sprite(sprite* target, auto call) {
  return on_session([&](BrickSession& session) { call(session.world, BrickSession::sprite_at(target)); });
}

/// Calls `call(World&, std::size_t)`.
int on_list(list* target, auto call) {
  return on_session([&](BrickSession& session) { call(session.world, session.list_at(target)); });
}

int get(sprite* source, SpriteProperty property, int* result) {
  return on_session([&](BrickSession& session) {
    // A sprite of the host's own scene may hold any float.
    const double value = session.read(source, property);
    if (result != nullptr)
      *result = std::isnan(value) ? 0 : static_cast<int>(std::clamp<double>(value, INT32_MIN, INT32_MAX));
  });
}

int make_current(sj_world* world, bool owns_world) {
  current = new (std::nothrow) Current{BrickSession(*world), owns_world};
  if (current == nullptr) message_without_world = "out of memory";
  return current != nullptr ? 0 : ERR;
}

}  // namespace

int init_brick() {
  quit_brick();
  const sj_world_options options{.trails = SJ_TRAILS_NONE};
  sj_world* world = nullptr;
  if (sj_world_create(nullptr, &options, &world, nullptr) == SJ_OK && make_current(world, true) == 0)
    return 0;
  sj_world_destroy(world);
  message_without_world = "cannot make a world: this build has no JIT, or memory has run out";
  return ERR;
}

void quit_brick() {
  const std::unique_ptr<Current> last(std::exchange(current, nullptr));
  if (last && last->owns_world) sj_world_destroy(&last->session.owner);
}

int brick_use_world(sj_world* world) {
  if (world == nullptr) return on_session([](BrickSession&) { refuse_null("world"); });
  if (world == brick_world()) return 0;
  quit_brick();
  return make_current(world, false);
}

sj_world* brick_world() { return current != nullptr ? &current->session.owner : nullptr; }
const char* brick_message() {
  return current != nullptr ? sj_world_message(brick_world()) : message_without_world;
}

sprite* brick_sprite(sj_sprite handle) {
  return pointer_from<sprite>([&](BrickSession&) { return BrickSession::pointer_to(id_of(handle)); });
}

list* brick_list(sj_list handle) {
  return pointer_from<list>([&](BrickSession& session) { return session.pointer_to_list(handle); });
}

int brick_sprite_handle(sprite* source, sj_sprite* handle) {
  return on_sprite(source, [&](World&, SpriteId id) { required(handle, "handle") = handle_of(id); });
}

int brick_list_handle(list* source, sj_list* handle) {
  return on_list(source, [&](World&, std::size_t id) { required(handle, "handle") = id; });
}

sprite* sprite_create() {
  return pointer_from<sprite>(
      [](BrickSession& session) { return BrickSession::pointer_to(session.world.create_sprite()); });
}

sprite* sprite_copy(sprite* source) {
  return pointer_from<sprite>([&](BrickSession& session) {
    return BrickSession::pointer_to(session.world.clone(BrickSession::sprite_at(source)));
  });
}

int sprite_delete(sprite* target) {
  return on_sprite(target, [](World& world, SpriteId id) { world.destroy(id); });
}

int sprite_load_program(sprite* target, const char* text) {
  if (const int status = get(target, SpriteProperty::frame, nullptr); status != 0) return status;
  const auto load = [&](BrickSession& session) {
    session.world.load_program(BrickSession::sprite_at(target), session.with_names(text_of(text, "text")),
                               Language::assembly);
  };
  return on_session(load, ERR_BAD_INST);
}

int sprite_get_position(sprite* source, int* x, int* y) {
  return get(source, SpriteProperty::xpos, x) == 0 ? get(source, SpriteProperty::ypos, y) : ERR;
}

int sprite_get_velocity(sprite* source, int* x, int* y) {
  return get(source, SpriteProperty::xvel, x) == 0 ? get(source, SpriteProperty::yvel, y) : ERR;
}

int sprite_get_frame(sprite* source, int* frame) { return get(source, SpriteProperty::frame, frame); }

int sprite_set_position(sprite* target, int x, int y) {
  return on_sprite(target, [&](World& world, SpriteId id) { world.move(id, x, y); });
}

int sprite_set_velocity(sprite* target, int x, int y) {
  return on_sprite(target, [&](World& world, SpriteId id) {
    world.set(id, SpriteProperty::xvel, x);
    world.set(id, SpriteProperty::yvel, y);
  });
}

int sprite_set_frame(sprite* target, int frame) {
  return on_sprite(target, [&](World& world, SpriteId id) {
    const double before = world.get(id, SpriteProperty::frame);
    world.set(id, SpriteProperty::frame, frame);
    // The world wraps a frame that the sprite lacks, where Brick ignores it.
    if (frame < -1 || world.get(id, SpriteProperty::frame) != frame)
      world.set(id, SpriteProperty::frame, before);
  });
}

list* list_create() {
  return pointer_from<list>([](BrickSession& session) { return session.create_list(); });
}

int list_add(list* to, sprite* member) {
  return on_list(to, [&](World& world, std::size_t id) { world.join(BrickSession::sprite_at(member), id); });
}

int list_remove(list* from, sprite* member, int /*which*/) {
  return on_list(from,
                 [&](World& world, std::size_t id) { world.leave(BrickSession::sprite_at(member), id); });
}

int list_length(list* source) {
  int length = 0;
  const int status = on_list(source, [&](World& world, std::size_t id) { length = world.count(id); });
  return status != 0 ? status : length;
}

int list_empty(list* target) {
  return on_list(target, [](World& world, std::size_t id) { world.empty_list(id); });
}

int list_delete(list* target) {
  return on_session([&](BrickSession& session) { session.delete_list(target); });
}

int motion_exec_single(sprite* target) {
  return on_sprite(target, [](World& world, SpriteId id) { world.run_single(id); });
}

int motion_exec_list(list* target) {
  return on_list(target, [](World& world, std::size_t id) { world.run_list(id); });
}

uint32_t sj_brick_start_walk(list* source) {
  uint32_t walk = 0;
  on_session([&](BrickSession& session) { walk = session.start_walk(session.list_at(source)); });
  return walk;
}

void* sj_brick_walk_to(uint32_t walk, int index) {
  // A walk that could not start is empty, and its message stands.
  if (walk == 0) return nullptr;
  return pointer_from<void>([&](BrickSession& session) { return session.walk_to(walk, index); });
}
