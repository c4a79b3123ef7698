#include "boundary.hpp"

// Making, stepping and saving worlds, and what passes between them and the host.

using namespace sparkjit;
using namespace sparkjit::capi;

namespace {

WorldOptions to_world_options(const sj_world_options& given) {
  constexpr std::array trails{Trails::blurred, Trails::none, Trails::all};
  return {constant(given.backend, BackendKind::compiled, "backend"),
          constant(given.isa, Isa::neon, "isa"),
          given.threads,
          given.has_seed != 0 ? std::optional(given.seed) : std::nullopt,
          trails[constant(given.trails, SJ_TRAILS_ALL, "trails")],
          given.kernels};
}

/// Calls `make(Scene, WorldOptions)`.
sj_status make_world(const sj_scene* scene, const sj_world_options* options, sj_world** world, char** message,
                     auto make) {
  return with_message(message, [&] {
    required(world, "world") = nullptr;
    const WorldOptions chosen = to_world_options(or_defaults(options));
    *world = new sj_world{.options = chosen,
                          .world = make(scene != nullptr ? scene->scene : Scene::parse(""), chosen)};
  });
}

}  // namespace

struct sj_checkpoint {
  Checkpoint checkpoint;
};

sj_status sj_scene_prepare(const sj_scene* scene, const sj_world_options* options, char** message) {
  return with_message(
      message, [&] { required(scene, "scene").scene.prepare(to_world_options(or_defaults(options))); });
}

sj_status sj_world_create(const sj_scene* scene, const sj_world_options* options, sj_world** world,
                          char** message) {
  return make_world(scene, options, world, message,
                    [](const Scene& from, const WorldOptions& with) { return World(from, with); });
}

sj_status sj_world_restore(const sj_scene* scene, const void* bytes, size_t size,
                           const sj_world_options* options, sj_world** world, char** message) {
  return make_world(scene, options, world, message, [&](const Scene& from, const WorldOptions& with) {
    return World::restore(from, {text_of(static_cast<const char*>(bytes), "bytes"), size}, with);
  });
}

sj_status sj_world_load_file(const sj_scene* scene, const char* path, const sj_world_options* options,
                             sj_world** world, char** message) {
  return make_world(scene, options, world, message, [&](const Scene& from, const WorldOptions& with) {
    return World::load(from, text_of(path, "path"), with);
  });
}

sj_status sj_world_destroy(sj_world* world) {
  if (world == nullptr) return SJ_OK;
  if (world->open_calls > 0)
    return on_world(world, [](World&) { throw Error("a world cannot be destroyed by its own callback"); });
  ++world->open_calls;
  delete world;
  return SJ_OK;
}

const char* sj_world_message(const sj_world* world) {
  return world != nullptr ? world->message.c_str() : "world is null";
}

sj_status sj_world_step(sj_world* world) {
  return on_world(world, [](World& w) { w.step(); });
}

sj_status sj_world_stage(sj_world* world, const sj_stage** stage, const sj_list** draw_order, size_t* count) {
  return on_world(world, [&](World& w) {
    if (!world->shown_stage) world->shown_stage.emplace(w.stage());
    required(stage, "stage") = &world->shown_stage->stage;
    required(draw_order, "draw_order") = world->shown_stage->draw_order.data();
    required(count, "count") = world->shown_stage->draw_order.size();
  });
}

sj_status sj_world_checkpoint(sj_world* world, sj_checkpoint** checkpoint) {
  return on_world(world, [&](World& w) {
    std::unique_ptr<sj_checkpoint> made =
        required(checkpoint, "checkpoint") == nullptr ? std::make_unique<sj_checkpoint>() : nullptr;
    w.checkpoint((made ? made.get() : *checkpoint)->checkpoint);
    if (made) *checkpoint = made.release();
  });
}

sj_status sj_world_rewind(sj_world* world, const sj_checkpoint* checkpoint) {
  return on_world(world, [&](World& w) {
    w.rewind(required(checkpoint, "checkpoint").checkpoint);
    std::erase_if(world->scripts, [](const auto& entry) { return entry.second.is_undone(); });
  });
}

void sj_checkpoint_destroy(sj_checkpoint* checkpoint) { delete checkpoint; }

sj_status sj_world_event_instances(sj_world* world, const sj_instance** instances) {
  return on_world(world, [&](World&) {
    world->event_instances.resize(world->events.size());
    std::ranges::transform(world->events, world->event_instances.begin(),
                           [](const Event& event) { return static_cast<sj_instance>(event.instance); });
    required(instances, "instances") = world->event_instances.data();
  });
}

sj_status sj_world_statistics(sj_world* world, sj_statistics* statistics) {
  return on_world(world, [&](World& w) {
    const Statistics now = w.statistics();
    required(statistics, "statistics") = {now.steps, now.live, now.updates, now.kernels, now.compile_seconds};
  });
}

sj_status sj_world_hash(sj_world* world, uint64_t* hash) {
  return on_world(world, [&](World& w) { required(hash, "hash") = w.hash(); });
}

sj_status sj_world_errors(sj_world* world, const char** text) {
  return on_world(world, [&](World& w) {
    std::string all;
    for (const Diagnostic& fault : w.errors()) all += fault.to_string() + "\n";
    required(text, "text") = world->keep(std::move(all));
  });
}

sj_status sj_world_command(sj_world* world, const char* json, const char** result) {
  return on_world(world, [&](World& w) {
    std::string answer = w.command(text_of(json, "json"));
    if (result != nullptr) *result = world->keep(std::move(answer));
  });
}

sj_status sj_world_save(sj_world* world, const void** bytes, size_t* size) {
  return on_world(world, [&](World& w) {
    required(bytes, "bytes") = world->keep(w.save());
    required(size, "size") = world->text.size();
  });
}

sj_status sj_world_save_file(sj_world* world, const char* path) {
  return on_world(world, [&](World& w) { w.save(text_of(path, "path")); });
}

sj_status sj_world_set_parameter(sj_world* world, const char* name, const sj_value* value) {
  return on_world(
      world, [&](World& w) { w.set_parameter(text_of(name, "name"), to_value(required(value, "value"))); });
}

sj_status sj_world_blackboard(sj_world* world, const char* name, sj_value* value) {
  return on_world(
      world, [&](World& w) { required(value, "value") = to_c(w.blackboard(text_of(name, "name")), *world); });
}

sj_status sj_world_deliver(sj_world* world, const char* name, const sj_value* payload) {
  return on_world(world, [&](World& w) { w.deliver(text_of(name, "name"), to_value(or_defaults(payload))); });
}

sj_status sj_world_dropped_events(sj_world* world, uint64_t* count) {
  return on_world(world, [&](World& w) { required(count, "count") = w.statistics().dropped_events; });
}

sj_status sj_world_take_events(sj_world* world, const sj_event** events, size_t* count) {
  return on_world(world, [&](World& w) {
    required(events, "events") = nullptr;
    required(count, "count") = 0;
    world->events = w.take_events();
    world->shown_events.clear();
    for (const Event& event : world->events)
      world->shown_events.push_back({event.name.c_str(), to_c(event.payload), event.xpos, event.ypos});
    *events = world->shown_events.data();
    *count = world->shown_events.size();
  });
}
